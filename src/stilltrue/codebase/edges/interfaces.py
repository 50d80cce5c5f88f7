"""A file's interface: the terms that a lookup from another file can reach, and what it offers to each."""

from collections import Counter
from collections.abc import Iterator
from itertools import count

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import ANY, KEYS, NO_SYMBOL, OPERANDS, UNKNOWN, Facts, Lookup, Term

_BLANK, _NO_NAMES, _NO_GLOBS = (UNKNOWN,), dict[str, int](), list[int]()  # each is stored and loaded once


def interface_of(facts: Facts) -> Facts:
    """With no calls, and with each other term blank, so that those which stay keep their numbers."""
    terms, scopes, kept = facts.terms, facts.scopes, [_BLANK] * len(facts.terms)
    waiting = [*facts.imports, *(term for each in facts.extensions for term in each[::2])]
    waiting += (modules := [at for at, term in enumerate(terms) if term[0] == f.MODULE])
    named = [at for at, term in enumerate(terms) if term[0] == f.NAMED]
    waiting += (at for at in named if terms[terms[at][2]][0] == f.TYPE)  # any may satisfy an interface in Go

    def enter(scope: int) -> None:
        waiting.extend((*scopes[scope][1].values(), *scopes[scope][2]))

    for scope in {0, *(each[1] for each in facts.extensions), *(each[1] for each in facts.shares)}:
        enter(scope)
    for at in waiting:
        if kept[at] is _BLANK:
            term = kept[at] = terms[at]
            waiting += operands(facts, term)
            if term[0] in (f.SCOPE, f.TYPE):
                enter(term[1] if term[0] == f.SCOPE else term[3])
    inner = ((terms[at][1], terms[terms[at][2]]) for at in named)
    getters = [symbol for symbol, term in inner if term[0] == f.FUNCTION and term[-1] & f.GETTER]
    scopes = [(parent, names or _NO_NAMES, globs or _NO_GLOBS) for parent, names, globs in scopes]
    return facts._replace(terms=kept, scopes=scopes, calls=[], getters=getters, modules=modules)


def operands(facts: Facts, term: Term) -> list[int]:
    """The terms of its own file that it is made of or, for a name, may stand for."""
    found: list[int] = []
    if term[0] == f.NAME:
        for _, names, globs in _around(facts, term[1]):
            found += names.get(term[2], UNKNOWN), *globs
        return found
    for kind, operand in zip(OPERANDS.get(term[0], ""), term[1:], strict=False):
        if kind == "t":
            found.append(operand)
        elif kind == "T":
            found += operand
        elif kind == "P":
            found += (each for _, each in operand)
    return found


def _around(facts: Facts, scope: int) -> Iterator[f.Scope]:
    while scope >= 0:
        yield facts.scopes[scope]
        scope = facts.scopes[scope][0]


class Offers:
    """Each lookup that an interface answers, with a digest of the answer that no other edit changes."""

    def __init__(self, path: str, facts: Facts, extended: list[list[Lookup]]) -> None:
        """`extended` has the lookups that each of its extensions bears on."""
        self.all: set[tuple[Lookup, object, int]] = set()
        self._facts, self._digests = facts, dict[int, int]()
        self._unsettled: dict[int, int] = {}  # terms that may be in a cycle, each with its turn
        self._turns, self._earliest = count(), 0
        self._uses, self._labels = Counter[object](), dict[int, object]()
        self._scopes: list[tuple[int, str]] = []
        for name, scope in facts.shares:
            self._label(scope, name, ANY)
        self._label(0, "", path)
        self._path = path
        self._offer((path, KEYS), frozenset(facts.scopes[0][1]))
        for (target, scope, trait), lookups in zip(facts.extensions, extended, strict=True):
            for lookup in lookups:
                terms = target, trait, facts.scopes[scope][1].get(lookup[1], UNKNOWN)
                self._offer(lookup, self._unique(lookup), *terms)
        for scope, place in self._scopes:  # which grows
            _, names, globs = facts.scopes[scope]
            for key, term in names.items():
                self._offer((place, key), self._labels[scope], term)
            if globs:
                self._offer((place, ANY), self._labels[scope], *globs)

    def _offer(self, lookup: Lookup, label: object, *terms: int) -> None:
        self.all.add((lookup, label, hash(tuple([self._digest(term, lookup[1]) for term in terms]))))

    def _unique(self, name: object) -> object:
        self._uses[name] += 1
        return name, self._uses[name]

    def _label(self, scope: int, owner: str, place: str) -> object:
        """What the scope is known by in any version of the file. Its names are offered one by one."""
        if scope not in self._labels:
            self._labels[scope] = self._unique(owner)
            self._scopes.append((scope, place))
        return self._labels[scope]

    def _digest(self, at: int, owner: str) -> int:
        """Of all that the term reaches in its file. The terms of a cycle each take in the whole cycle."""
        if at in self._digests:
            self._earliest = min(self._earliest, self._unsettled.get(at, self._earliest))
            return self._digests[at]
        outer, turn = self._earliest, next(self._turns)
        self._digests[at], self._unsettled[at], self._earliest = 0, turn, turn
        digest = self._digests[at] = hash(self._spelled(self._facts.terms[at], owner))
        while self._earliest == turn and at in self._unsettled:
            member, _ = self._unsettled.popitem()
            self._digests[member] = hash((self._digests[member], digest))
        self._earliest = min(outer, self._earliest)
        return self._digests[at]

    def _spelled(self, term: Term, owner: str) -> tuple[object, ...]:
        """With nothing in it that counts from the start of the file."""
        facts, own = self._facts, list[object]()
        for kind, operand in zip(OPERANDS.get(term[0], "-" * len(term)), term[1:], strict=False):
            if kind == "-":
                own.append(operand)
            elif kind in "TP":
                own.append(len(operand) if kind == "T" else tuple([name for name, _ in operand]))
            elif kind == "y" and operand != NO_SYMBOL:
                own.append(owner := facts.symbols[operand][0])
            elif kind == "s":
                own.append(self._label(operand, owner, self._path))
            elif kind == "n":  # a type may be told from a global by a value of its name, and the reverse
                keys = term[2].lstrip(":"), f":{term[2]}"
                own += (
                    (len(globs), *map(names.__contains__, keys))
                    for _, names, globs in _around(facts, operand)
                )
        return term[0], *own, *[self._digest(each, owner) for each in operands(facts, term)]
