"""What search and the graph keep of each note."""
