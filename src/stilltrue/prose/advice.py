"""Say in one line what to do about a doubt: make its fix, or supersede the decision."""

from stilltrue.masking import masked
from stilltrue.prose.doubt import Doubt
from stilltrue.prose.fixes import TextEdit

_SUPERSEDE = "no fix, as this was decided: write the new decision, then run `stilltrue supersede OLD NEW`"


def advice(doubt: Doubt) -> str:
    """For example "likely fix: `3` → `10`". It is empty where there is nothing to offer."""
    if not doubt.fix:
        return _SUPERSEDE if doubt.supersede else ""
    edits = "; ".join(dict.fromkeys(map(_described, doubt.fix.edits)))
    return masked(f"{'fix' if doubt.fix.certain else 'likely fix'}: {edits}")


def _described(edit: TextEdit) -> str:
    old, lines = edit.old.strip(), [line.strip() for line in edit.new.split("\n")]
    if edit.old.endswith("\n"):
        return f"remove the line `{old}`"
    if lines[0] == old and lines[1:]:
        return f"add `{' '.join(lines[1:])}` below `{old}`"
    return f"`{old}` → `{' '.join(lines)}`" if old else f"add `{edit.new}`"
