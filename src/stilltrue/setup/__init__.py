"""Set a vault and a machine up."""
