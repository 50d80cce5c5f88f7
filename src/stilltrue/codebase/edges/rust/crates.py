"""Which crate each file belongs to, and which crates it can name."""

import posixpath
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.folders import joined, nearest
from stilltrue.codebase.edges.resolving.values import File

_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")


class _Package(NamedTuple):
    name: str
    library: str  # the file at its root
    library_name: str
    manifest: dict[str, Any]


class Crates:
    def __init__(self, files: Mapping[str, File], manifests: Mapping[str, str]) -> None:
        self._files = files
        self._manifests: dict[str, dict[str, Any]] = {}
        for path, text in manifests.items():
            if path.endswith("Cargo.toml"):
                with suppress(tomllib.TOMLDecodeError):
                    self._manifests[posixpath.dirname(path)] = tomllib.loads(text)
        self._packages = {
            folder: _package(folder, manifest)
            for folder, manifest in self._manifests.items()
            if "package" in manifest
        }
        self._externs: dict[str, dict[str, str]] = {}
        self.parents: dict[File, tuple[File, int]] = {}  # the file and scope that declare a module
        for file in files.values():
            for term in declared_modules(file):
                if child := self.declared(file, *term[2:5]):
                    self.parents.setdefault(child, (file, term[5]))

    def declared(self, file: File, inline: str, name: str, path: str) -> File | None:
        """The file of `mod name;`. That of a crate's root, or one given by `path`, has them beside it."""
        folder, own = posixpath.split(file.path)
        below = [] if own in ("mod.rs", "lib.rs", "main.rs") else [file.path.removesuffix(".rs")]
        folders = [folder, *below] if path and not inline else [*below, folder]
        names = [path] if path else [f"{name}.rs", f"{name}/mod.rs"]
        found = (self._files.get(joined(each, inline, name)) for each in folders for name in names)
        return next((each for each in found if each and each is not file), None)

    def libraries(self) -> list[str]:
        return [each.library for each in self._packages.values() if each.library in self._files]

    def root(self, file: File) -> File:
        seen = {file}
        while (parent := self.parents.get(file)) and parent[0] not in seen:
            seen.add(file := parent[0])
        # A module that only a macro declares still belongs to the crate in whose folder it is.
        folder = nearest(self._packages, file.path)
        is_root = file.path.endswith(("/main.rs", "/lib.rs")) or "/bin/" in file.path
        if folder is not None and not is_root and file.path.startswith(joined(folder, "src") + "/"):
            return self._files.get(self._packages[folder].library, file)
        return file

    def extern(self, file: File, name: str) -> File | None:
        folder = nearest(self._packages, file.path)
        if folder is None:
            return None
        if folder not in self._externs:
            self._externs[folder] = dict(self._dependencies(folder))
        return self._files.get(self._externs[folder].get(name, ""))

    def _dependencies(self, folder: str) -> Iterator[tuple[str, str]]:
        own = self._packages[folder]
        yield own.library_name, own.library
        workspaces = {at: each for at, each in self._manifests.items() if "workspace" in each}
        top = nearest(workspaces, joined(folder, "Cargo.toml"))
        workspace = workspaces[top] if top is not None else {}
        patched = {
            name: spec for each in _table(workspace, "patch").values() for name, spec in _table(each).items()
        }
        for section in (own.manifest, *_table(own.manifest, "target").values()):
            for name, spec in (pair for kind in _DEPENDENCIES for pair in _table(section, kind).items()):
                base, spec = folder, _table(spec)
                if spec.get("workspace"):
                    base, spec = top or "", _table(workspace, "workspace", "dependencies", name)
                renamed = "package" in spec
                if "path" not in spec:
                    base, spec = top or "", _table(patched, str(spec.get("package", name)))
                if "path" in spec and (package := self._packages.get(joined(base, str(spec["path"])))):
                    yield name.replace("-", "_") if renamed else package.library_name, package.library


def declared_modules(file: File) -> list[f.Term]:
    """The term of each `mod name;`."""
    terms = map(file.terms.__getitem__, file.facts.modules)
    return [term for term in terms if term[1] == "mod"]


def _package(folder: str, manifest: dict[str, Any]) -> _Package:
    name, library = str(_table(manifest, "package").get("name")), _table(manifest, "lib")
    root = joined(folder, str(library.get("path", "src/lib.rs")))
    return _Package(name, root, str(library.get("name", name)).replace("-", "_"), manifest)


def _table(value: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}
