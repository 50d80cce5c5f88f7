"""What a person reads first of a plan: how much it changes, and how much it skips for which reason."""

from collections import defaultdict
from collections.abc import Sequence

from stilltrue.migrate.migration import Skipped
from stilltrue.patterns import regex

_QUOTED = regex(r"^`[^`]*`: ")
# A name, a tag, a path or a number, which differ between two cases of one reason.
_PARTICULAR = regex(r"`[^`]*`|#[^\s,]+|[^\s,]*\w[/.]\w[^\s,]*|\b\d[\d-]*")


def skipped_by_reason(skipped: Sequence[Skipped]) -> list[str]:
    """The commonest first, each with a place to look at. A remedy is given where it is the same for all."""
    groups: dict[str, list[Skipped]] = defaultdict(list)
    for item in skipped:
        item = item._replace(reason=_QUOTED.sub("", item.reason))
        groups[_PARTICULAR.sub("…", item.reason.partition(". ")[0])].append(item)
    lines = []
    for general, (first, *others) in sorted(groups.items(), key=lambda group: -len(group[1])):
        reason = first.reason if all(other.reason == first.reason for other in others) else general
        lines.append(f"{len(others) + 1:7,}  {reason} ({'first: ' * bool(others)}{first.path}:{first.line})")
    return lines
