"""Which note replaces which, as each side tells it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from stilltrue.vault.links.relations import Relation
from stilltrue.vault.links.resolver import Resolver


class Succession:
    """`told_by_old` and `told_by_new` map an (old, new) pair of paths to the line that tells it."""

    def __init__(self, relations: Mapping[str, Sequence[Relation]], resolver: Resolver) -> None:
        self.told_by_old: dict[tuple[str, str], int] = {}
        self.told_by_new: dict[tuple[str, str], int] = {}
        for path, found in relations.items():
            for kind, target, line, _ in found:
                if kind in ("supersedes", "superseded_by") and (other := resolver.resolve(target, path)):
                    if kind == "supersedes":
                        self.told_by_new.setdefault((other, path), line)
                    else:
                        self.told_by_old.setdefault((path, other), line)
        self._successors: dict[str, list[str]] = defaultdict(list)
        for old, new in sorted({*self.told_by_old, *self.told_by_new}):
            self._successors[old].append(new)

    def successors(self, path: str) -> list[str]:
        return self._successors.get(path, [])

    def all_successors(self, path: str) -> set[str]:
        found: set[str] = set()
        waiting = [path]
        while waiting:
            later = set(self.successors(waiting.pop())) - found
            found |= later
            waiting += later
        return found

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
