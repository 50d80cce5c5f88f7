"""Links from the callout to the headings of its own note."""

from bisect import bisect_right
from collections import Counter

from stilltrue.patterns import regex
from stilltrue.vault.body import headings
from stilltrue.vault.markdown.quoting import on_one_line
from stilltrue.vault.note import Note

LINK_AT_END = regex(r"(?<=”) *\((\[\[#[^\[\]]*\]\])\)\s*$")
# Obsidian reads these as spaces when it looks for a heading, and some would end the link or start markup.
_SIGNS = regex(r"[!\"#$%&()*+,.:;<=>?@^`{|}~/\[\]\\\s]+")


class HeadingLinks:
    def __init__(self, note: Note) -> None:
        found = [(each, _SIGNS.sub(" ", on_one_line(each.text)).strip()) for each in headings(note)]
        found = [(each, name) for each, name in found if name]
        counts, above = Counter(name.casefold() for _, name in found), dict[int, str]()
        self._lines, self.all = [each.line for each, _ in found], list[str]()
        for heading, name in found:
            above = {level: text for level, text in above.items() if level < heading.level}
            # A link by name alone opens the first heading of that name.
            steps = [*above.values(), name] if counts[name.casefold()] > 1 else [name]
            self.all.append(f"[[#{'#'.join(steps)}]]")
            above[heading.level] = name

    def above(self, line: int) -> str:
        """Return the link to the heading under which that line stands, or "" if there is none."""
        index = bisect_right(self._lines, line)
        return self.all[index - 1] if index else ""
