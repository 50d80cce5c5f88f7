"""Which note replaces which, as each side tells it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from stilltrue.vault.links.relations import Relation
from stilltrue.vault.links.resolver import Resolver


def old_and_new(source: str, relation: str, target: str) -> tuple[str, str]:
    """Either side may tell of a step."""
    return (target, source) if relation.lower() == "supersedes" else (source, target)


def line_from(path: str, successors: Callable[[str], Iterable[str]]) -> Iterator[str]:
    """The note, and then all that come after it, the nearest first."""
    line = [path]
    for old in line:
        yield old
        line += [new for new in successors(old) if new not in line]


class Succession:
    """`told_by_old` and `told_by_new` map an (old, new) pair of paths to the line that tells it."""

    def __init__(self, relations: Mapping[str, Sequence[Relation]], resolver: Resolver) -> None:
        self.told_by_old: dict[tuple[str, str], int] = {}
        self.told_by_new: dict[tuple[str, str], int] = {}
        told = {"superseded_by": self.told_by_old, "supersedes": self.told_by_new}
        for path, found in relations.items():
            for kind, target, line, _ in found:
                if kind.lower() in told and (other := resolver.resolve(target, path)):
                    told[kind.lower()].setdefault(old_and_new(path, kind, other), line)
        self._successors: dict[str, list[str]] = defaultdict(list)
        for old, new in sorted({*self.told_by_old, *self.told_by_new}):
            self._successors[old].append(new)

    def successors(self, path: str) -> list[str]:
        return self._successors.get(path, [])

    def circles(self) -> Iterator[list[str]]:
        """At least one circle of each tangle. In one, each note supersedes the one before it."""
        done: set[str] = set()
        for first in self._successors:
            trail = {} if first in done else {first: iter(self.successors(first))}
            while trail:
                path, successors = next(reversed(trail.items()))
                successor = next(successors, None)
                if successor is None:
                    done.add(path)
                    del trail[path]
                elif successor in trail:
                    paths = list(trail)
                    yield paths[paths.index(successor) :]
                elif successor not in done:
                    trail[successor] = iter(self.successors(successor))
