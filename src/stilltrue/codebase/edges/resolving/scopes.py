"""Names: what a key stands for in a scope, a module or a package."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, TypeVar, cast

from stilltrue.codebase.edges.facts import Term
from stilltrue.codebase.edges.resolving.values import (
    ABSENT,
    UNSEEN,
    All,
    Either,
    File,
    Meaning,
    Named,
    Namespace,
    Object,
    Shape,
    Value,
    combined,
    plain,
)

T = TypeVar("T")
Place = tuple[File, int]
# The keys that were looked up, the paths that were looked into, and the numbers of the traces reused.
Trace = list[str | int]

_MOST_DEPTH = 150


class Scopes(ABC):
    twins: ClassVar[type[Either] | type[All]] = All  # what two files' definitions of one name are

    def __init__(self, files: Mapping[str, File], library: File, manifests: Mapping[str, str]) -> None:
        """`library` declares as much of the language's own types as is needed to see through them."""
        self.files, self.library, self.manifests = files, library, manifests
        self.trace: Trace = []  # of what is being worked out
        self._traces: list[Trace] = []
        self.unsettled: dict[object, Any] = {}  # forgotten after each file, so that their order is no matter
        self.cuts = 0  # how often an answer was cut short by a cycle or a limit
        self._depth = 0
        self._outside: dict[str, Object] = {}
        self._modules: dict[Place, Namespace] = {}
        self._tables: dict[int, dict[str, list[Place]]] = {}
        self.packages: dict[str, list[Place]] = defaultdict(list)
        for file in files.values():
            for name, scope in file.facts.shares:
                self.packages[self.package_name(file, name)].append((file, scope))

    @abstractmethod
    def locate(self, file: File, *address: Any) -> Meaning:
        """The module that a MODULE term means."""

    @abstractmethod
    def evaluate(self, file: File, term: Term) -> Meaning: ...

    @abstractmethod
    def find(self, owner: Value, key: str) -> Meaning: ...

    def layout(self) -> object:
        """What decides which files see each other, besides the manifests and the `leads`."""
        return [(name, [file.path for file, _ in places]) for name, places in self.packages.items()]

    def leads(self, file: File) -> dict[Term, str]:
        """Where each of its imports leads, in words that stay the same while it does."""
        leads = {}
        for at in file.facts.modules:
            self.trace, self.unsettled = [], {}
            found = self.value(file, at)
            paths = (each for each in self._traces[cast(int, self.trace[-1])] if isinstance(each, str))
            leads[file.terms[at]] = (
                f"{found.path if isinstance(found, Namespace) else bool(found)} {[*paths]}"
            )
        return leads

    def package_name(self, file: File, declared: str) -> str:
        return declared

    def visible(self, viewer: File | None, places: list[Place]) -> list[Place]:
        return places

    def submodule(self, module: Namespace, key: str) -> Meaning:
        return ABSENT

    def is_exported(self, module: Namespace, key: str) -> bool:
        """Whether importing all of a module's names brings this one."""
        return True

    def universal(self, file: File, key: str) -> Meaning:
        """A name that no scope of the file has."""
        return self.in_scope(self.library, 0, key, set())

    def start_trace(self, *words: str) -> int:
        self.trace = [*words]
        self._traces.append(self.trace)
        return len(self._traces) - 1

    def traced(self) -> list[str]:
        """All the keys and paths that the present trace depends on."""
        found, new = set[str | int](), set(self.trace)
        while new:
            found |= new
            new = set().union(*[self._traces[each] for each in new if isinstance(each, int)]) - found
        return [each for each in found if isinstance(each, str)]

    def meaning(self, file: File, term: int) -> Meaning:
        meaning = file.meanings.get(term, UNSEEN)
        if meaning is not UNSEEN:
            if term in file.traces:
                self.trace.append(file.traces[term])
            return meaning
        if self._depth > _MOST_DEPTH:
            self.cuts += 1
            return None
        self._depth += 1
        if file.facts.terms[term][0]:  # it is part of the interface
            meaning, trace = self.shared(
                (file, term), file.path, cast(Meaning, ABSENT), self.evaluate, file, file.terms[term]
            )
            if (file, term) not in self.unsettled:
                file.meanings[term], file.traces[term] = meaning, trace
        else:
            file.meanings[term] = ABSENT  # which is what a cycle finds
            meaning = file.meanings[term] = self.evaluate(file, file.terms[term])
        self._depth -= 1
        return meaning

    def shared(
        self, key: object, word: str, meanwhile: T, work: Callable[..., T], *given: Any
    ) -> tuple[T, int]:
        """Work out what other files may ask too, with a trace of its own. A cycle finds `meanwhile`.

        What comes of a cycle depends on where it was entered, so that stays among the `unsettled`.
        """
        if key in self.unsettled:
            self.cuts += 1
            found: tuple[T, int] = self.unsettled[key]
        else:
            outer, cuts, trace = self.trace, self.cuts, self.start_trace(word)
            self.unsettled[key] = meanwhile, trace
            found = self.unsettled[key] = work(*given), trace
            self.trace = outer
            if self.cuts == cuts:
                del self.unsettled[key]
        self.trace.append(found[1])
        return found

    def value(self, file: File, term: int) -> Value:
        return plain(self.meaning(file, term))

    def values(self, file: File, terms: Iterable[int]) -> list[Value]:
        return [plain(self.meaning(file, term)) for term in terms]

    def outside(self, path: str) -> Value:
        """Something that is not in this repository, though the repository may add to it."""
        if path not in self._outside:
            self._outside[path] = Object(Shape(path), (), True)
        return self._outside[path]

    def module(self, file: File, scope: int = 0) -> Named:
        self.trace.append(file.path)
        if (file, scope) not in self._modules:
            self._modules[file, scope] = Namespace([(file, scope)], file.path if scope == 0 else "")
        return Named(file.node, self._modules[file, scope])

    def look_up(self, file: File, scope: int, key: str) -> Meaning:
        self.trace.append(key)
        while scope >= 0:
            parent, names, globs = file.scopes[scope]
            if (globs or key in names) and (found := self.in_scope(file, scope, key, set())) is not ABSENT:
                return found
            scope = parent
        return self.universal(file, key)

    def in_scope(self, file: File, scope: int, key: str, seen: set[Namespace]) -> Meaning:
        self.trace.append(key)
        _, names, globs = file.scopes[scope]
        if key in names and (found := self.meaning(file, names[key])) is not ABSENT:
            return found
        for glob in globs:
            if (found := self._among(self.value(file, glob), key, seen)) is not ABSENT:
                return found
        return ABSENT

    def _among(self, source: Value, key: str, seen: set[Namespace]) -> Meaning:
        if isinstance(source, Either):
            return combined(Either, [self._among(plain(part), key, seen) for part in source.parts])
        if isinstance(source, Namespace):
            is_open = source not in seen and self.is_exported(source, key)
            return self.in_namespace(source, key, seen) if is_open else ABSENT
        return ABSENT if source is None else self.find(source, key)

    def in_namespace(self, namespace: Namespace, key: str, seen: set[Namespace]) -> Meaning:
        self.trace.append(key)
        seen.add(namespace)
        places = namespace.places
        if len(places) > 1:
            places = self.table(places).get(key, [])
        places = self.visible(namespace.viewer, places)
        found = [self.in_scope(file, scope, key, seen) for file, scope in places]
        return found[0] if len(found) == 1 else combined(self.twins, found)

    def table(self, places: list[Place]) -> dict[str, list[Place]]:
        """Which of a package's files have each name. The list is one of `packages`, so it stays."""
        if id(places) not in self._tables:
            table = self._tables[id(places)] = {}
            for file, scope in places:
                for key in file.scopes[scope][1]:
                    table.setdefault(key, []).append((file, scope))
        return self._tables[id(places)]
