"""Hand a migration to the writer."""

from stilltrue.changes.outcome import Outcome
from stilltrue.changes.writer import Writer
from stilltrue.migrate.migration import Migration
from stilltrue.vault.vault import Vault


def apply_migration(writer: Writer, vault: Vault, migration: Migration, backend: str) -> Outcome:
    return writer.migrate(migration.plan)
