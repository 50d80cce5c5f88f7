"""Set a vault and a machine up, and find what is wrong with a set-up."""
