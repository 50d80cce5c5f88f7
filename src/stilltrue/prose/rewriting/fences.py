"""Make in a fence the changes that were made in the code which it quotes."""

import re
from typing import NamedTuple

from stilltrue.codebase.history.words import without_comments
from stilltrue.masking.diffs import masked_hunk
from stilltrue.patterns import regex
from stilltrue.prose.binding.excerpts import squeezed
from stilltrue.prose.fixes import Rewrite
from stilltrue.prose.rewriting.markup import can_be_shown
from stilltrue.prose.text.mentions import Mention

_MOST_LINES_CHANGED, _MOST_LINES_COMPARED = 8, 5000
_LITERAL = regex(r""""[^"]*"|'[^']*'|\b(?:\d[\w.]*|[Tt]rue|[Ff]alse)\b""")
_CONSTANT = regex(r"\b[A-Z][A-Z\d_]{2,}\b")


class _Line(NamedTuple):
    """A line of code in a fence."""

    start: int  # offset into the note's text
    whole: str  # with its end
    lead: str  # the indentation, and the signs of a quotation
    code: str
    is_commented: bool  # a comment follows it or stands above it, which may not hold for another line


def fence_rewrites(
    text: str, fence: Mention, path: str, before: str, now: str, lost: list[str]
) -> list[Rewrite]:
    """Rewrite the `lost` lines, and others that changed. `before` and `now` are code without comments."""
    from difflib import SequenceMatcher

    old, new = ([line.rstrip() for line in code.split("\n") if squeezed(line)] for code in (before, now))
    if len(old) + len(new) > _MOST_LINES_COMPARED:
        return []
    lines, old_keys = _lines_of(text, fence, path), [*map(squeezed, old)]
    blocks = SequenceMatcher(
        None, old_keys, [squeezed(each.code) for each in lines], False
    ).get_matching_blocks()
    quoted = {at + each: there + each for at, there, size in blocks for each in range(size)}
    rewrites, went, came = list[Rewrite](), list[str](), list[int]()
    for tag, start, end, new_start, new_end in SequenceMatcher(
        None, old_keys, [*map(squeezed, new)]
    ).get_opcodes():
        # An insertion counts if the fence has the lines on both sides of it.
        needed = range(start, end) if start < end else (start - 1, start)
        places = [quoted[at] for at in needed if at in quoted]
        shown = [lines[at] for at in places]
        if tag == "equal" or not shown:
            continue
        if not len(needed) == len(places) == places[-1] - places[0] + 1:
            if tag == "insert":
                continue
            return []
        if tag != "insert" and any(each.is_commented for each in shown):
            return []
        replaced, replacing = [old[at] for at in needed], new[new_start:new_end]
        if _leaves_its_construct(replaced, replacing) or (
            start < end and _names_a_literal("\n".join(replaced), "\n".join(replacing))
        ):
            return []
        model = old[start if start < end else start - 1]
        written = [_indented(shown[0].lead, model, line) for line in replacing]
        rewrites += _replaced(shown, written) if start < end else _inserted(shown[0], written)
        went += [each.code for each in shown if start < end]
        came += range(new_start, new_end)
    added = [new[at] for at in came]
    is_small = len(added) <= _MOST_LINES_CHANGED and len(went) <= min(_MOST_LINES_CHANGED, len(lines) / 2)
    if not is_small or not {*map(squeezed, lost)} <= {*map(squeezed, went)} or _depth(went) != _depth(added):
        return []
    hidden = masked_hunk(path, [f"+{line}" for line in new])
    is_safe = all(hidden[at] == f"+{new[at]}" and can_be_shown(new[at]) for at in came)
    mixes_indents = "\t" not in fence.text and any("\t" in line for *_, line in rewrites)
    return rewrites if is_safe and not mixes_indents and not re.search("```|~~~", "\n".join(added)) else []


def _leaves_its_construct(old: list[str], new: list[str]) -> bool:
    """Whether a new line stands further out than all the old ones, and so belongs to what follows them."""
    outermost = min(len(line) - len(line.lstrip()) for line in old)
    return any(line[:outermost].strip() for line in new)


def _names_a_literal(old: str, new: str) -> bool:
    """Whether a constant came where a literal went. Its value may be the same, and the fence may be data."""
    had, has = ({*_CONSTANT.findall(_LITERAL.sub("", code))} for code in (old, new))
    return bool(has - had) and len(_LITERAL.findall(new)) < len(_LITERAL.findall(old))


def _lines_of(text: str, fence: Mention, path: str) -> list[_Line]:
    opening, *inside = re.compile(r".*\n").finditer(text, fence.start, len(text[: fence.end].rstrip()))
    lines, follows_comment = [], False
    quotation = re.compile(r"[ \t]*" + r">[ \t]*" * opening[0].partition("`")[0].count(">"))
    for found in inside:
        lead = margin[0] if (margin := quotation.match(found[0])) else ""
        written = found[0][len(lead) :].rstrip()
        code = without_comments(path, written.encode()).decode().strip()
        if re.match(r"/?\*", written) or not squeezed(code):
            follows_comment = bool(squeezed(written))
        else:
            lines.append(_Line(found.start(), found[0], lead, code, follows_comment or code != written))
            follows_comment = False
    return lines


def _indented(lead: str, model: str, line: str) -> str:
    """Indent a line of code for a fence in which the line `model` has this lead."""
    indent, usual = (each[: len(each) - len(each.lstrip())] for each in (line, model))
    outdent = min(len(usual) - len(indent), len(lead) - len(lead.rstrip()))
    return (lead[: len(lead) - outdent] if outdent > 0 else lead + indent[len(usual) :]) + line.lstrip()


def _replaced(shown: list[_Line], written: list[str]) -> list[Rewrite]:
    """Line for line. The last one takes those that are left over, and any beyond the new ones go."""
    rewrites = []
    for number, line in enumerate(shown):
        bare = line.whole.rstrip("\r\n")
        new = written[number : None if line is shown[-1] else number + 1]
        end = line.start + len(bare if new else line.whole)
        rewrites.append((line.start, end, line.whole[len(bare) :].join(new)))
    return rewrites


def _inserted(after: _Line, written: list[str]) -> list[Rewrite]:
    bare = after.whole.rstrip("\r\n")
    return [(after.start, after.start + len(bare), after.whole[len(bare) :].join([bare, *written]))]


def _depth(lines: list[str]) -> list[int]:
    """How many more brackets of each sort the lines open than they close."""
    code = "".join(lines)
    return [code.count(opening) - code.count(closing) for opening, closing in ("()", "[]", "{}")]
