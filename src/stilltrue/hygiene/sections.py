"""A report as lines of text, for the hygiene note and for the terminal."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from stilltrue.hygiene.collisions import Collision
from stilltrue.hygiene.findings import Deletion, HygieneFindings, UnresolvedLink
from stilltrue.paths import composed
from stilltrue.wording import counted

T = TypeVar("T")

_EVERYTHING = "stilltrue hygiene --all"
_INLINE = 3  # names on one line
_NESTED = 5  # lines under one line
_GROUPS = 15  # items that have lines under them
LONGEST_QUOTE = 1500


class Wording:
    """`quote` makes a name inert. Line numbers are for the terminal: in the note they would churn."""

    def __init__(self, quote: Callable[[str], str], most: int | None, with_lines: bool) -> None:
        self.quote, self.most, self.with_lines = quote, most, with_lines

    def sections(self, report: HygieneFindings) -> Iterator[tuple[str, list[str]]]:
        """The title and the list of each section that has findings."""
        quote = self.quote
        fragments = sorted(
            report.broken_fragments, key=lambda row: (composed(row.source), row.link, row.line)
        )
        lists = (
            self.listing(report.deletions, self._deletion, _GROUPS),
            self.listing(report.broken, self._unresolved),
            self.listing(fragments, lambda row: [self._placed(row.link, row.source, row.line)]),
            self.listing(report.orphans, lambda path: [quote(path)]),
            self.listing(report.deadends, lambda path: [quote(path)]),
            self.listing(report.collisions, self._collision, _GROUPS),
            self.listing(report.invalid_anchors, lambda row: [f"{quote(row[0])}: {quote(row[1])}"]),
            self.listing(
                report.repo_links, lambda row: [self._placed(row.path, row.source, row.line)], _NESTED
            ),
        )
        return ((title, lines) for title, lines in zip(report.counts(), lists, strict=False) if lines)

    def listing(self, items: Sequence[T], describe: Callable[[T], list[str]], most: int = 0) -> list[str]:
        """`describe` gives an item's own line, and then those that go under it."""
        shown, more = self._capped(items, most or self.most or 0)
        lines = []
        for item in shown:
            first, *under = describe(item)
            lines += [f"- {first}", *(f"    - {line}" for line in under)]
        return lines + [f"- {rest}, in {self.quote(_EVERYTHING)}" for rest in more]

    def names(self, names: Sequence[str]) -> str:
        shown, more = self._capped(names, _INLINE)
        return " ".join([", ".join(map(self.quote, shown)), *more])

    def _nested(self, items: Sequence[T], describe: Callable[[T], str], most: int = _NESTED) -> list[str]:
        shown, more = self._capped(items, most)
        return [*map(describe, shown), *more]

    def _capped(self, items: Sequence[T], most: int) -> tuple[Sequence[T], list[str]]:
        fits = self.most is None or len(items) <= most
        return (items, []) if fits else (items[:most], [f"and {len(items) - most:,} more"])

    def _deletion(self, deletion: Deletion) -> list[str]:
        quote = self.quote
        return [
            f"Commit {quote(deletion.commit)} of {deletion.day}, {quote(deletion.subject[:100])}, "
            f"deleted {counted(len(deletion.files), 'linked file')}",
            *self._nested(
                deletion.files, lambda file: f"{quote(file.path)}, linked from {self.names(file.sources)}", 10
            ),
            f"To restore, run in the vault's folder: {quote(deletion.restore)}"
            if self.most is None or len(deletion.restore) <= LONGEST_QUOTE
            else f"The command that restores them is in {quote(_EVERYTHING)}",
        ]

    def _unresolved(self, row: UnresolvedLink) -> list[str]:
        times = f" ({row.occurrences:,} times)" if row.occurrences > len(row.sources) else ""
        line = f"{self.quote(row.link)} in {self.names(row.sources)}{times}"
        if row.likely_target and row.renamed_in:
            line += f". Commit {self.quote(row.renamed_in)} renamed it to {self.quote(row.likely_target)}"
        elif row.likely_target:
            line += f". Likely {self.quote(row.likely_target)}"
        return [line]

    def _placed(self, name: str, source: str, line: int) -> str:
        return f"{self.quote(name)} in {self.quote(f'{source}:{line}' if self.with_lines else source)}"

    def _collision(self, collision: Collision) -> list[str]:
        quote = self.quote
        links = f", {counted(len(collision.links), 'ambiguous link')}" if collision.links else ""
        # First the links that open a file far from their source, as those are likeliest to be wrong.
        rows = sorted(
            {(source, link, opens) for link, source, _, opens in collision.links},
            key=lambda row: (row[0].startswith(row[2].rpartition("/")[0] or "/"), composed(row[0]), row[1]),
        )
        return [
            f"{quote(collision.name)}, {counted(len(collision.paths), 'file')}{links}: "
            + self.names(collision.paths),
            *self._nested(rows, lambda row: f"{quote(row[1])} in {quote(row[0])} opens {quote(row[2])}"),
        ]
