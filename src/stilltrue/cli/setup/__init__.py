"""Commands that set up, and those that agents and timers call."""
