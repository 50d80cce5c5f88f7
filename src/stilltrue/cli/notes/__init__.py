"""Commands that write notes and keep the vault tidy."""
