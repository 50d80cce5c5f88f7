"""What a mention meant when it was written: its date, its repo and its definition."""
