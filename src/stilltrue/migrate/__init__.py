"""Migrations: each reads a vault and returns a plan."""
