"""Verdicts on anchors, and the edits to notes that follow from them."""
