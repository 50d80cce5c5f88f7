"""Notes and code as one graph, and the questions that it answers."""
