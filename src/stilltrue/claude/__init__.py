"""The Claude Code hooks."""
