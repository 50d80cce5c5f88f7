"""How a likely fix is worded: what the code has now, written as the sentence would have it."""
