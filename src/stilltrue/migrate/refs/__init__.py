"""`migrate refs`: turn references in prose into anchors, pinned at the code that their writer saw."""
