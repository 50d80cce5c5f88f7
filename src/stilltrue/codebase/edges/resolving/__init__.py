"""What terms mean, in any language. Each module adds one layer to the resolver below it."""
