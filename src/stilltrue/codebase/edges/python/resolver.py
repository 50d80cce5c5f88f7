"""Where a Python import leads."""

import posixpath
import sys
from collections import defaultdict
from functools import cached_property
from typing import Any

from stilltrue.codebase.edges.folders import folders_around, joined
from stilltrue.codebase.edges.resolving.resolver import Resolver
from stilltrue.codebase.edges.resolving.values import ABSENT, File, Meaning, Namespace, Object, Value

_DESCRIBED = (
    "typing",
    "typing_extensions",
    "collections",
    "collections.abc",
    "abc",
    "queue",
    "contextvars",
    "weakref",
    "copy",
    "builtins",
)
_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


class Python(Resolver):
    constructor, call_operator = "__init__", "__call__"

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for path in self.files for folder in folders_around(path)}

    @cached_property
    def _top_packages(self) -> dict[str, list[str]]:
        """By name, the folders that hold them."""
        found = defaultdict(list)
        for folder in sorted(self._folders):
            parent, name = posixpath.split(folder)
            if self._is_package(folder) and not any(map(self._is_package, folders_around(folder))):
                found[name].append(parent)
        return found

    def _is_package(self, folder: str) -> bool:
        return joined(folder, "__init__.py") in self.files

    def _at(self, path: str) -> Value:
        file = next((file for end in _ENDINGS if (file := self.files.get(f"{path}{end}".lstrip("/")))), None)
        return self.module(file) if file else Namespace([], path) if path in self._folders else None

    def locate(self, file: File, *address: Any) -> Meaning:
        dotted = address[0].lstrip(".")
        path, first = dotted.replace(".", "/"), dotted.partition(".")[0]
        if dots := len(address[0]) - len(dotted):
            return self._at(joined(posixpath.dirname(file.path), *[".."] * (dots - 1), path))
        if first in sys.stdlib_module_names and file.path.count("/") and not self._top_packages.get(first):
            return self.outside(dotted)
        # Python is started in a folder that is no package, or finds an installed one by its name.
        around = [
            folder for folder in folders_around(file.path) if not folder or not self._is_package(folder)
        ]
        installed = self._top_packages.get(first, [])
        roots = [root for folder in around for root in (folder, joined(folder, "src"))]
        found = [self._at(joined(root, path)) for root in roots + installed * (len(installed) == 1)]
        modules = sorted(filter(None, found), key=lambda module: isinstance(module, Namespace))
        return modules[0] if modules else None if installed else self.outside(dotted)

    def submodule(self, module: Namespace, key: str) -> Meaning:
        folder, own = posixpath.split(module.path)
        if module.places and not own.startswith("__init__."):
            return ABSENT
        return self._at(joined(folder if module.places else module.path, key)) or ABSENT

    def universal(self, file: File, key: str) -> Meaning:
        found = super().universal(file, key)
        return self.outside(key) if found is ABSENT else found

    def foreign_member(self, owner: Object, key: str) -> Meaning:
        if owner.shape.name in _DESCRIBED and (found := super().universal(self.library, key)) is not ABSENT:
            return found
        return super().foreign_member(owner, key)


RESOLVER = Python
