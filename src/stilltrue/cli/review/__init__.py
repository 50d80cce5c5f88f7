"""Commands that keep notes true."""
