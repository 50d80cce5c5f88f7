"""What a model has found in notes: how it is stored, where it stands, and the doubts that it becomes."""
