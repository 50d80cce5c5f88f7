"""What is Rust's own in finding a name or a method."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import Any

from stilltrue.codebase.edges.facts import ANY, Lookup, Term
from stilltrue.codebase.edges.resolving.resolver import Resolver
from stilltrue.codebase.edges.resolving.values import (
    ABSENT,
    All,
    Either,
    Extension,
    File,
    Meaning,
    Named,
    Object,
    Value,
    Variable,
    combined,
    known,
    object_of,
    plain,
)
from stilltrue.codebase.edges.rust.crates import Crates, declared_modules
from stilltrue.codebase.edges.rust.globs import may_bring
from stilltrue.codebase.edges.rust.macros import MACROS

_MOST_DEREFS = 6


class Rust(Resolver):
    _derefs = 0

    @cached_property
    def _crates(self) -> Crates:
        return Crates(self.files, self.manifests)

    @cached_property
    def _blankets(self) -> dict[str, list[Extension]]:
        """Those like `impl<T: Read> ReadExt for T`, by the name of each method."""
        return {}

    def layout(self) -> object:
        return self._crates.libraries()

    def leads(self, file: File) -> dict[Term, str]:
        """Its crate says which macros it sees."""
        return super().leads(file) | {(): self._crates.root(file).path}

    def locate(self, file: File, *address: Any) -> Meaning:
        kind, *rest = address
        if kind == "mod":
            child = self._crates.declared(file, *rest[:3])
            return self.module(child) if child else None
        if kind == "crate":
            return self.module(self._crates.root(file))
        if kind == "super":
            place = file, 0
            for _ in range(rest[0]):
                # From inside an inline module, the step leads to the top of its file.
                above = (place[0], 0) if place[1] else self._crates.parents.get(place[0])
                if above is None:
                    return None
                place = above
            return self.module(*place)
        if kind == "own or extern":
            own = [term for term in declared_modules(file) if term[3::2] == tuple(rest)]
            if own:
                return self.locate(file, *own[0][1:])
        root = self._crates.extern(file, rest[0])
        return self.module(root) if root else self.outside(rest[0])

    def look_up(self, file: File, scope: int, key: str) -> Meaning:
        """A block's `use outside::*` may hide a name of the code around it, which is then not known."""
        found = super().look_up(file, scope, key)
        if key[:1] == "!" or key == ":Self" or not isinstance(found, Named | Either):
            return found
        while scope >= 0 and (parent := file.scopes[scope][0]) >= 0:
            _, names, globs = file.scopes[scope]
            if (globs or key in names) and self.in_scope(file, scope, key, set()) is not ABSENT:
                break
            if globs and any(may_bring(source, key) for source in self.values(file, globs)):
                return None
            scope = parent
        return found

    def universal(self, file: File, key: str) -> Meaning:
        if key[:1] == "!":
            return self._macro(file, key) or self.outside("")
        if key[:1] == ":" and (root := self._crates.extern(file, key[1:])):
            return self.module(root)
        found = super().universal(file, key)
        return self.outside(key[1:]) if found is ABSENT and key[:1] == ":" else found

    def _macro(self, file: File, key: str) -> Value:
        root = self._crates.root(file)
        places = self.table(self.packages[MACROS]).get(key, [])
        own = [place for place in places if self._crates.root(place[0]) is root]
        return known(self.in_scope(*own[0], key, set())) if len(own) == 1 else None

    def submodule(self, module: Any, key: str) -> Meaning:
        """`#[macro_export]` puts a macro at the root of its crate."""
        return (key[:1] == "!" and self._macro(module.places[0][0], key)) or ABSENT

    def foreign_member(self, owner: Object, key: str) -> Meaning:
        """The library's types are taken for those of any outside module, so `io::Result` is a `Result`."""
        is_module = owner.is_static and not owner.shape.file and owner.shape.name.rpartition(".")[2].islower()
        if is_module and (found := self.in_scope(self.library, 0, key, set())) is not ABSENT:
            return found
        return super().foreign_member(owner, key)

    def extend(self, extension: Extension) -> list[Lookup]:
        if not isinstance(extension.target, Variable):
            return super().extend(extension)
        trait = self.value(extension.file, extension.trait)
        keys = extension.names | (trait.shape.names if isinstance(trait, Object) else {})
        for key in keys:
            self._blankets.setdefault(key, []).append(extension)
        return [(ANY, key) for key in keys]

    def fall_back(self, owner: Value, key: str) -> Meaning:
        if owner is None:
            return ABSENT
        found = combined(All, [self._from_blanket(each, owner, key) for each in self._blankets.get(key, ())])
        is_static = isinstance(owner, Object) and owner.is_static
        self.cuts += self._derefs >= _MOST_DEREFS
        if found is ABSENT and not is_static and key != "deref" and self._derefs < _MOST_DEREFS:
            self._derefs += 1
            deref = self.find(owner, "deref")
            if deref is not ABSENT:
                found = self.member(self.returned(known(deref), self.library, ()), key)
            self._derefs -= 1
        return found

    def _from_blanket(self, blanket: Extension, owner: Value, key: str) -> Meaning:
        trait, variable = self.value(blanket.file, blanket.trait), blanket.target
        if not isinstance(trait, Object) or not isinstance(variable, Variable):
            return ABSENT
        this = self.instance(owner)
        bounds = [bound for bound in self.lineage(variable) if bound.shape.name not in _MARKERS]
        if not all(self.seen_as(this, bound.shape) for bound in bounds):
            return ABSENT
        bindings = {variable: this}
        for bound in bounds:
            self.unify(bound, this, bindings)
        if key in blanket.names:
            return self.substituted(known(self.meaning(blanket.file, blanket.names[key])), bindings)
        applied = self.substituted(trait, bindings)
        return self.declared(applied, key, this) if isinstance(applied, Object) else ABSENT

    def returned(self, callee: Value, file: File, arguments: Sequence[int]) -> Value:
        result = super().returned(callee, file, arguments)
        if isinstance(result, Object) and result.shape.name == "Collected" and result.shape.is_foreign:
            return self._collected(*[*result.arguments, None, None][:2])
        return result

    def _collected(self, wanted: Value, item: Value) -> Value:
        """`Vec<Item>` for `collect::<Vec<_>>()`."""
        if not isinstance(wanted, Object) or not wanted.shape.is_foreign:
            return wanted
        first = next(iter(wanted.arguments), None)
        if wanted.shape.name in ("Result", "Option"):
            return object_of(wanted.shape, [self._collected(first, self._content(item, ""))])
        if wanted.shape.name == "HashMap" and isinstance(item, Object) and not any(wanted.arguments):
            return object_of(wanted.shape, item.arguments)
        return wanted if first or len(wanted.arguments) > 1 else object_of(wanted.shape, [item])

    def excludes(self, wanted: Object, given: Value) -> bool:
        """Nothing is a subtype here, so even types from outside differ if their names do."""
        if not isinstance(given, Object) or self.seen_as(given, wanted.shape):
            return False
        return not wanted.shape.is_interface and not (wanted.shape.file is None and given.shape.is_foreign)

    def either(self, values: Iterable[Value]) -> Value:
        """The branches of an `if` have one type, of which each may know a part."""
        joined = super().either(values)
        if not isinstance(joined, Either):
            return joined
        objects = [
            part for part in map(plain, joined.parts) if isinstance(part, Object) and not part.is_static
        ]
        if len(objects) < len(joined.parts) or len({each.shape for each in objects}) > 1:
            return joined
        columns = zip_longest(*[each.arguments for each in objects])
        return object_of(objects[0].shape, [self.either(column) for column in columns])


_MARKERS = ("Sized", "Send", "Sync", "Unpin")

RESOLVER = Rust
