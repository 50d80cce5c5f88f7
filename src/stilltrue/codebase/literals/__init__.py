"""The literal values that code gives to names."""
