"""Draft a decision from a conversation, for a person to read."""
