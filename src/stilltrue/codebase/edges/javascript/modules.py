"""Where an import leads: by its path, by tsconfig.json, or by a package.json of this repository."""

import json
import posixpath
import re
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from stilltrue.codebase.edges.folders import folders_around, joined
from stilltrue.patterns import regex

_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts")
_COMPILED = regex(r"(?:\.d)?\.[cm]?[jt]sx?$")
_BUILT = regex(r"^(?:\./)?(?:dist|lib|build|out)/(?:(?:esm?|cjs|types|src)/)?")
_STRING = r'("(?:\\.|[^"\\])*")'
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies")


class Modules:
    def __init__(self, files: Container[str], manifests: Mapping[str, str]) -> None:
        self._files = files
        self._manifests: dict[str, dict[str, Any]] = {}
        for path, text in manifests.items():
            with suppress(ValueError):
                if path.endswith(".json"):
                    self._manifests[path] = _table(_loaded(text))
        self._packages: dict[str, list[str]] = {}
        for path, manifest in self._manifests.items():
            if posixpath.basename(path) == "package.json":
                self._packages.setdefault(str(manifest.get("name")), []).append(posixpath.dirname(path))
        self._options = cache(self._compiler_options)
        self.find = cache(self._find)

    def _find(self, folder: str, specifier: str) -> str | None:
        if specifier.startswith("."):
            return self._file(joined(folder, specifier))
        around = [folder, *folders_around(folder)]
        candidates = (*self._mapped(around, specifier), *self._in_package(around, specifier))
        return next(filter(None, map(self._file, candidates)), None)

    def _file(self, path: str) -> str | None:
        stems = (path, _COMPILED.sub("", path), joined(path, "index"))
        candidates = (path, *(stem + suffix for stem in stems for suffix in _SUFFIXES))
        return next((each for each in candidates if each in self._files), None)

    def _mapped(self, around: list[str], specifier: str) -> Iterator[str]:
        configs = (joined(folder, name) for folder in around for name in ("tsconfig.json", "jsconfig.json"))
        if config := next((path for path in configs if path in self._manifests), None):
            references = self._manifests[config].get("references")
            for each in (None, *(references if isinstance(references, list) else ())):
                path = joined(config, "..", str(_table(each).get("path"))) if each else config
                options = self._options(path if path.endswith(".json") else joined(path, "tsconfig.json"))
                base = options.get("baseUrl")
                for target in _targets(_table(options.get("paths")), specifier):
                    yield joined(options["folder"] if base is None else base, target)
                if base is not None:
                    yield joined(base, specifier)

    def _compiler_options(self, path: str, depth: int = 0) -> dict[str, Any]:
        manifest, folder = self._manifests.get(path, {}), posixpath.dirname(path)
        options: dict[str, Any] = {}
        for parent in _strings(manifest.get("extends")) if depth < 10 else ():
            options |= self._options(joined(folder, parent.removesuffix(".json") + ".json"), depth + 1)
        own = _table(manifest.get("compilerOptions"))
        if "baseUrl" in own:
            options["baseUrl"] = joined(folder, str(own["baseUrl"]))
        return options | ({"paths": own["paths"], "folder": folder} if "paths" in own else {})

    def _in_package(self, around: list[str], specifier: str) -> Iterator[str]:
        users = {at: each for at in around if (each := self._manifests.get(joined(at, "package.json")))}
        if specifier.startswith("#"):
            for folder, manifest in list(users.items())[:1]:
                yield from _sources(folder, _targets(_table(manifest.get("imports")), specifier))
            return
        name = "/".join(specifier.split("/")[: 1 + specifier.startswith("@")])
        linked = [folder for folder in self._packages.get(name, ()) if self._is_linked(folder, name, users)]
        for folder in linked if len(linked) == 1 else ():
            manifest, inner = self._manifests[joined(folder, "package.json")], "." + specifier[len(name) :]
            exports = manifest.get("exports")
            by_path = exports if any(key.startswith(".") for key in _table(exports)) else {".": exports}
            targets = _targets(_table(by_path), inner)
            if inner == ".":
                targets += _strings([manifest.get(key) for key in ("source", "module", "main", "types")])
            yield from _sources(folder, [*targets, inner, joined("src", inner)])

    def _is_linked(self, folder: str, name: str, users: dict[str, dict[str, Any]]) -> bool:
        """Whether the name means this folder's package, and not one from a registry."""
        own = self._manifests[joined(folder, "package.json")].get("version")
        for at, manifest in users.items():
            versions = [str(_table(manifest.get(kind)).get(name)) for kind in _DEPENDENCIES]
            if at == folder or any(
                fnmatchcase(folder, joined(at, each)) for each in _strings(manifest.get("workspaces"))
            ):
                return True
            if any(
                each.startswith(("workspace:", "file:", "link:")) or each.lstrip("^~") == own
                for each in versions
            ):
                return True
        return False


def _loaded(text: str) -> object:
    with suppress(ValueError):
        return json.loads(text)
    # tsconfig.json may have comments and trailing commas.
    text = re.sub(rf"(?s){_STRING}|//[^\n]*|/\*.*?\*/", r"\1", text)
    return json.loads(re.sub(rf"{_STRING}|,(?=\s*[\]}}])", r"\1", text))


def _sources(folder: str, targets: list[str]) -> Iterator[str]:
    """A package names its built files, which are seldom committed."""
    for target in targets:
        yield joined(folder, _BUILT.sub("src/", target))
        yield joined(folder, target)


def _targets(patterns: dict[str, Any], specifier: str) -> list[str]:
    if specifier in patterns:
        return _strings(patterns[specifier])
    for pattern in sorted(patterns, key=lambda each: -each.find("*")):
        before, star, after = pattern.partition("*")
        if star and specifier.startswith(before) and specifier.endswith(after):
            middle = specifier[len(before) : len(specifier) - len(after)]
            return [target.replace("*", middle) for target in _strings(patterns[pattern])]
    return []


def _strings(value: object) -> list[str]:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value] if isinstance(value, str) else [each for part in inner for each in _strings(part)]


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
