"""The marks, the callout, the tick and the queue."""
