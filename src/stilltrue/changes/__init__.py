"""The only writer: features return a Plan, and `Writer` applies and commits it."""
