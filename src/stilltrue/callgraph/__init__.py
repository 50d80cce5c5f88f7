"""Questions about one repo's code, which need no vault."""
