"""Settings: those shared through the vault, and those of this machine."""

import os
import reprlib
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from stilltrue.errors import StilltrueError
from stilltrue.paths import real_path

CONFIG_FILE = ".stilltrue.toml"
EVIDENCE_LEVELS = ("commits", "diff", "none")
_READER_SECONDS = 600


class RepoConfig(NamedTuple):
    rev: str | None = None
    scip: str | None = None
    projects: tuple[str, ...] = ()


class VaultConfig(NamedTuple):
    reverify_days: int = 1
    evidence: str = "commits"
    exclude: tuple[str, ...] = ()
    watch: str = "body"
    prose: bool = True
    records: tuple[str, ...] = ()
    living: tuple[str, ...] = ()
    types: tuple[str, ...] = ()  # the user's own, as are the statuses
    statuses: tuple[str, ...] = ()
    disabled_rules: tuple[str, ...] = ()
    repos: Mapping[str, RepoConfig] = MappingProxyType({})  # by `repo_key`
    warnings: tuple[str, ...] = ()

    def repo(self, name: str) -> RepoConfig:
        return self.repos.get(repo_key(name), RepoConfig())


class MachineConfig(NamedTuple):
    vault: Path | None = None
    repos: tuple[Path, ...] = ()
    warnings: tuple[str, ...] = ()
    semantic: bool = False
    semantic_model: str | None = None  # a name on the hub, or a folder
    transcripts: tuple[Path, ...] = ()
    reader: str | None = None  # "claude", or a command line
    reader_model: str | None = None
    reader_seconds: int = _READER_SECONDS


@lru_cache(maxsize=2**12)
def repo_key(name: str) -> str:
    """A repo's name without the differences that do not matter."""
    return name.strip().casefold().removesuffix(".git").replace("-", "_")


def expanded(path: str | Path) -> Path:
    """With `~` replaced. `Path.expanduser` raises on a name such as `~draft`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def machine_config_path() -> Path:
    import platformdirs

    return platformdirs.user_config_path("stilltrue") / "config.toml"


def read_vault_config(root: Path, data: bytes | None = None) -> VaultConfig:
    """`data` stands in for the file's bytes."""
    top = _Table.read(root / CONFIG_FILE, data)
    repos = top.table("repos")
    tables = {name: repos.table(name, exact=True) for name in list(repos.values)}
    lint = top.table("lint")
    return VaultConfig(
        reverify_days=top.count("reverify_days", 1, "days"),
        evidence=top.choice("evidence", EVIDENCE_LEVELS),
        exclude=top.texts("exclude"),
        watch=top.choice("watch", ("body", "claims", "signature", "exists")),
        prose=top.switch("prose", default=True),
        records=top.texts("records"),
        living=top.texts("living"),
        types=top.texts("types"),
        statuses=top.texts("statuses"),
        disabled_rules=lint.texts("disable"),
        repos={
            repo_key(name): RepoConfig(table.text("rev"), table.text("scip"), table.texts("projects"))
            for name, table in tables.items()
        },
        warnings=tuple(warning for table in (top, lint, *tables.values()) for warning in table.unread()),
    )


def read_machine_config() -> MachineConfig:
    path = machine_config_path()
    top = _Table.read(path)

    def located(text: str) -> Path:
        return path.parent / expanded(os.path.expandvars(text))

    vault = top.text("vault")
    repos = tuple(located(folder) for folder in top.texts("repos"))
    model = top.text("semantic_model")
    is_folder = model and (located(model).is_dir() or model.startswith(("~", "$", ".")))
    return MachineConfig(
        located(vault) if vault else None,
        repos,
        semantic=top.switch("semantic"),
        semantic_model=str(located(model)) if model and is_folder else model,
        transcripts=tuple(located(folder) for folder in top.texts("transcripts")),
        reader=top.text("reader"),
        reader_model=top.text("reader_model"),
        reader_seconds=top.count("reader_seconds", _READER_SECONDS, "seconds"),
        warnings=tuple(top.unread()),
    )


def named_vault(given: Path | None = None) -> Path | str | None:
    """The vault that was given, `$STILLTRUE_VAULT`, the one around the current folder, or the default."""
    return (
        given or os.environ.get("STILLTRUE_VAULT") or vault_around(Path.cwd()) or read_machine_config().vault
    )


def find_vault(given: Path | None = None) -> Path:
    """The folder of the named vault, which must exist."""
    named = named_vault(given)
    if not named:
        raise StilltrueError(
            "No vault found. Pass --vault DIR, or run `stilltrue init --vault DIR` to make one the default."
        )
    root = expanded(named)
    if not root.is_dir():
        raise StilltrueError(f"The vault {root} is not a folder. Pass the vault's folder with --vault.")
    return real_path(root)


def vault_around(path: Path) -> Path | None:
    for folder in (path, *path.parents):
        if (folder / CONFIG_FILE).is_file() or (folder / ".obsidian").is_dir():
            return folder
    return None


def read_settings_text(path: Path, data: bytes | None = None) -> str:
    """A settings file as editors save it: UTF-8 with or without a BOM, or UTF-16 with one."""
    try:
        data = path.read_bytes() if data is None else data
        return data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise StilltrueError(f"{path} cannot be read: {error.strerror}. Check its permissions.") from error
    except UnicodeDecodeError as error:
        raise StilltrueError(f"{path} is not UTF-8. Save it as UTF-8.") from error


class _Table:
    """One TOML table. Reading a key takes it out, so that what remains is unknown."""

    def __init__(self, path: Path, prefix: str, values: dict[str, Any]) -> None:
        self.path, self.prefix, self.values = path, prefix, values

    @classmethod
    def read(cls, path: Path, data: bytes | None = None) -> "_Table":
        try:
            return cls(path, "", tomllib.loads(read_settings_text(path, data)))
        except tomllib.TOMLDecodeError as error:
            raise StilltrueError(f"{path} is not valid TOML: {error}. Correct that line.") from error
        except RecursionError as error:
            raise StilltrueError(f"{path} nests its values too deeply. Take that value out.") from error
        except ValueError as error:
            raise StilltrueError(f"{path} holds a number that is too long. Take it out.") from error

    def _take(self, key: str) -> Any:
        spelled = next((name for name in self.values if name.lower().replace("-", "_") == key), key)
        return self.values.pop(spelled, None)

    def _wrong(self, key: str, value: object, wanted: str) -> StilltrueError:
        try:
            shown = reprlib.repr(value)
        except ValueError:
            shown = "too long"
        return StilltrueError(f"{self.path}: `{self.prefix}{key}` is {shown}. Set it to {wanted}.")

    def table(self, key: str, exact: bool = False) -> "_Table":
        value = self.values.pop(key) if exact else self._take(key)
        if not isinstance(value, dict | None):
            raise self._wrong(key, value, f"a table, such as [{self.prefix}{key}]")
        return _Table(self.path, f"{self.prefix}{key}.", value or {})

    def text(self, key: str) -> str | None:
        value = self._take(key)
        if not isinstance(value, str | None):
            raise self._wrong(key, value, "text in quotes")
        return value or None

    def texts(self, key: str) -> tuple[str, ...]:
        value = self._take(key)
        values = [] if value is None else value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in values):
            raise self._wrong(key, value, 'a list of texts, such as ["a", "b"]')
        return tuple(values)

    def choice(self, key: str, choices: tuple[str, ...]) -> str:
        value = (self.text(key) or choices[0]).strip().lower()
        if value not in choices:
            raise self._wrong(key, value, "one of " + ", ".join(f'"{choice}"' for choice in choices))
        return value

    def switch(self, key: str, default: bool = False) -> bool:
        value = self._take(key)
        if not isinstance(value, bool | None):
            raise self._wrong(key, value, "true or false, without quotes")
        return default if value is None else value

    def count(self, key: str, default: int, unit: str) -> int:
        value = self._take(key)
        if value is None:
            return default
        number = int(value) if isinstance(value, str) and value.isdecimal() and len(value) < 10 else value
        if type(number) is not int or number < 0:
            raise self._wrong(key, value, f"a whole number of {unit}")
        return number

    def unread(self) -> list[str]:
        # Not an error: a machine with a later version may share this file.
        return [f"{self.path}: unknown setting `{self.prefix}{key}` is ignored." for key in self.values]
