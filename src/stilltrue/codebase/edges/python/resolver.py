"""Where a Python import leads."""

import builtins
import posixpath
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from stilltrue.codebase.edges.folders import folders_around, joined
from stilltrue.codebase.edges.python.imports import LISTED, UNSEEN_MODULE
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
    "types",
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
        if address[0] == UNSEEN_MODULE:
            return self.outside(UNSEEN_MODULE)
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

    def is_exported(self, module: Namespace, key: str) -> bool:
        names = next((file.scopes[scope][1] for file, scope in module.places), {})
        self.trace += LISTED, LISTED + key
        return LISTED + key in names or not (LISTED in names or key.startswith("_"))

    def parents(self, value: Value) -> Iterator[Value]:
        """A base class that cannot be found still has its place in the order."""
        is_class = isinstance(value, Object)
        for parent in super().parents(value):
            yield self.instance(self.outside(UNSEEN_MODULE)) if parent is None and is_class else parent

    def may_have(self, ancestor: Object, key: str) -> bool:
        shape = ancestor.shape
        if not shape.is_foreign or shape.name == "object":
            return False
        if built_in := getattr(builtins, shape.name, None):
            return hasattr(built_in, key)
        return shape.file is None

    def universal(self, file: File, key: str) -> Meaning:
        found = super().universal(file, key)
        return self.outside(key) if found is ABSENT else found

    def foreign_member(self, owner: Object, key: str) -> Meaning:
        if owner.shape.name in _DESCRIBED and (found := super().universal(self.library, key)) is not ABSENT:
            return found
        return super().foreign_member(owner, key)


RESOLVER = Python
