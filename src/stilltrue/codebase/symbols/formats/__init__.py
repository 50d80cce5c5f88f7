"""Config and schema files, whose keys, tables and columns are symbols. Importing this loads no reader."""

KEYS, SQL = "keys", "sql"
_READERS = {
    "toml": "toml_keys",
    **dict.fromkeys(("yaml", "yml"), "yaml_keys"),
    **dict.fromkeys(("json", "jsonc"), "json_keys"),
    **dict.fromkeys(("sql", "ddl"), "sql"),
}


def reader_of(path: str) -> str | None:
    """The module of this package whose `read` takes the file's text."""
    _, dot, suffix = path.rpartition(".")
    return _READERS.get(suffix.lower()) if dot else None


def format_of(path: str) -> str | None:
    reader = reader_of(path)
    return reader and (SQL if reader == "sql" else KEYS)
