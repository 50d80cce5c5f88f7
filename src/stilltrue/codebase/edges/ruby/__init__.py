"""Ruby: constants, mixins, and calls on `self` or on what `new` made."""
