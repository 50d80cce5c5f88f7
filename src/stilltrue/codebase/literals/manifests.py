"""What a manifest or a file of tasks declares: names, versions, toolchains, targets and features."""

import json
import re
import tomllib
from contextlib import suppress
from functools import lru_cache
from typing import Any

from stilltrue.patterns import regex

PACKAGE_FILES = ("Cargo.toml", "pyproject.toml", "package.json")
DEPENDENCY_FILES = (*PACKAGE_FILES, "go.mod")
MANIFESTS = (*PACKAGE_FILES, "Gemfile")
# Where each toolchain's version is declared: the name of a file, and the keys that lead to it there.
TOOLCHAINS: dict[str, dict[str, tuple[str, ...]]] = {
    "rust": {
        "Cargo.toml": ("package/rust-version", "workspace/package/rust-version"),
        "rust-toolchain.toml": ("toolchain/channel",),
    },
    "python": {"pyproject.toml": ("project/requires-python", "tool/poetry/dependencies/python")},
    "node": {"package.json": ("engines/node",), ".nvmrc": ()},
    "go": {"go.mod": ()},
}
TARGET_FILES = {
    "make": regex(r"(?:^|/)(?:GNU)?[Mm]akefile$|\.mk$"),
    "just": regex(r"(?:^|/)\.?[Jj]ustfile$|\.just$"),
    "npm": regex(r"(?:^|/)package\.json$"),
    "cargo": regex(r"(?:^|/)Cargo\.toml$"),
}

_VERSION_KEYS = (
    "package/version",
    "workspace/package/version",
    "project/version",
    "tool/poetry/version",
    "version",
)
_NAME_KEYS = ("package/name", "project/name", "tool/poetry/name", "name")
_DEPENDENCY_KEYS = ("dependencies", "workspace/dependencies", "tool/poetry/dependencies")
_REQUIREMENT, _GO_REQUIREMENT = regex(r"[\w.-]+"), regex(r"(?m)([\w./-]+) v\d\S*\s*$")
_LEAST_VERSION = regex(r"(?:^|>=|[~^]=?|==)\s*v?(\d+(?:\.\d+)*)")
_OWN_LINE = regex(r"^(?:go |v)?(\d+(?:\.\d+)*)\s*$", re.MULTILINE)
_BODY = r"(?P<body>.*(?:\n[ \t].*)*)"
_MAKE_RULE = regex(rf"^(?P<names>[\w%][\w %./-]*):(?!:?=){_BODY}", re.MULTILINE)
_JUST_RECIPE = regex(rf"^(?:alias |@)?(?P<names>[\w-]+)[^:\n]*:{_BODY}", re.MULTILINE)


@lru_cache(maxsize=256)
def _parsed(path: str, text: str) -> object:
    """A manifest that cannot be parsed declares nothing."""
    with suppress(ValueError, RecursionError):
        return json.loads(text) if path.endswith(".json") else tomllib.loads(text)
    return None


def _at(path: str, text: str, keys: str) -> Any:
    found = _parsed(path, text)
    for key in keys.split("/"):
        found = found.get(key) if isinstance(found, dict) else None
    return found


def _first_string(path: str, text: str, places: tuple[str, ...]) -> str:
    return next((found for keys in places if isinstance(found := _at(path, text, keys), str)), "")


def _table(path: str, text: str, keys: str) -> dict[str, Any]:
    return found if isinstance(found := _at(path, text, keys), dict) else {}


def package_version(path: str, text: str) -> str:
    return _first_string(path, text, _VERSION_KEYS)


def package_names(path: str, text: str) -> set[str]:
    """The names of the package and of the programs that it installs."""
    name, binaries = _first_string(path, text, _NAME_KEYS), _at(path, text, "bin")
    names = {name, name.rpartition("/")[2]}
    for keys in ("bin", "project/scripts", "tool/poetry/scripts"):
        names.update(_table(path, text, keys))
    if isinstance(binaries, list):
        names.update(str(each.get("name", "")) for each in binaries if isinstance(each, dict))
    return names - {""}


def dependencies(path: str, text: str) -> set[str]:
    """The packages that it needs from outside its repo."""
    if path.endswith("go.mod"):
        return {*_GO_REQUIREMENT.findall(text)}
    tables = (each for keys in _DEPENDENCY_KEYS for each in _table(path, text, keys).items())
    names = {name for name, how in tables if not re.search("'path'|workspace|file:", str(how))}
    if isinstance(listed := _at(path, text, "project/dependencies"), list):
        names.update(found[0] for each in listed if (found := _REQUIREMENT.match(str(each))))
    return names


def toolchain_version(toolchain: str, path: str, text: str) -> str:
    """The least version of a toolchain that the file asks for, or ""."""
    if places := TOOLCHAINS[toolchain].get(path.rpartition("/")[2]):
        found = _LEAST_VERSION.search(_first_string(path, text, places))
    else:
        found = _OWN_LINE.search(text)
    return found[1] if found else ""


def targets(runner: str, path: str, text: str) -> dict[str, str] | None:
    """Each target, script or feature in a runner's file, with what it does. None if that cannot be read."""
    if runner in ("make", "just"):
        rules = (_MAKE_RULE if runner == "make" else _JUST_RECIPE).finditer(text)
        return {name: rule["body"].strip() for rule in rules for name in rule["names"].split()}
    if _parsed(path, text) is None:
        return None
    if runner == "npm":
        return {name: str(script) for name, script in _table(path, text, "scripts").items()}
    dependencies = _table(path, text, "dependencies").items()
    optional = {name: "" for name, each in dependencies if isinstance(each, dict) and each.get("optional")}
    return optional | {name: str(each or "") for name, each in _table(path, text, "features").items()}
