"""Imports, and the names that a module offers to `import *`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN
from stilltrue.codebase.edges.python.expressions import Expressions
from stilltrue.codebase.edges.reading import parts, reads, word

if TYPE_CHECKING:
    from tree_sitter import Node

# A module's scope has the key `*name` for each name in its `__all__`, and `*` if it can hold no others.
LISTED = "*"
UNSEEN_MODULE = "?"  # stands for where a computed base class comes from


class Imports(Expressions):
    @reads("import_statement import_from_statement")
    def _import(self, node: Node) -> None:
        source = "".join(word(node.child_by_field_name("module_name")).split())
        module = self.term(f.MODULE, source) if source else UNKNOWN
        if node.children[-1].type == "wildcard_import":
            self._import_all(module, node)
        if source.strip("."):
            self.facts.imports.append(module)
        for each in node.children_by_field_name("name"):
            path, alias = (
                word(each.child_by_field_name("name") or each),
                word(each.child_by_field_name("alias")),
            )
            term = self.member(module, path) if module else self.term(f.MODULE, path)
            self.facts.imports.append(term)
            if not module and not alias:
                term = self.term(f.MODULE, path := path.partition(".")[0])
            key = alias or path
            self.replace(key, node)
            self.bind(key, term, twins=f.EITHER)
            if self.in_function:
                self.locals[key] = term
            else:
                self.locals.pop(key, None)

    def _import_all(self, module: int, statement: Node) -> None:
        """What it brings wins over earlier star imports, and over earlier definitions."""
        self.facts.scopes[self.scope][2].insert(0, module)
        if not self.always_runs(statement):
            return
        imported = self.term(f.SCOPE, self.new_scope(-1, module))
        # Only a module from outside has a member of this name. It may bring any name unseen.
        unseen = self.member(module, LISTED)
        for key, earlier in list(self.names().items()):
            if self.facts.terms[earlier][0] in (f.NAMED, f.FIRST):
                self.replace(key, statement)
                self.names()[key] = self.several(f.FIRST, (self.member(imported, key), unseen, earlier))

    @reads("module")
    def _module(self, node: Node) -> None:
        self.read_all(node)
        statements = [each for each in parts(node) if re.search(rb"(?<![\w.])__all__\b", each.text or b"")]
        listed: set[str] = set()
        is_whole = bool(statements)
        for statement in statements:
            names = _listed_by(statement)
            is_whole = is_whole and names is not None
            listed.update(names or ())
        for name in sorted(listed | ({""} if is_whole else set())):
            self.names()[LISTED + name] = UNKNOWN


def _listed_by(statement: Node) -> list[str] | None:
    """The names that `__all__ = […]`, `+=`, `extend` or `append` spells out. None for any other statement."""
    inner = statement.children[0] if statement.type == "expression_statement" else statement
    if inner.type in ("assignment", "augmented_assignment") and word(inner.children[0]) == "__all__":
        waiting = [inner.children[-1]]
    elif inner.type == "call" and word(inner.children[0]) in ("__all__.extend", "__all__.append"):
        waiting = parts(inner.children[-1])
    else:
        return None
    names = []
    for each in waiting:
        if each.type == "string":
            names.append(word(each).strip("'\""))
        elif each.type in ("list", "tuple", "expression_list", "parenthesized_expression", "binary_operator"):
            waiting += parts(each)
        else:
            return None
    return names
