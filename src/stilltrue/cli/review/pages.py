"""What `review` shows of a sentence, an anchor, a whole note or a list of fixes."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from rich.text import Text

from stilltrue.cli.output import diff_style
from stilltrue.cli.review.diff import anchor_lines, explanation_lines
from stilltrue.cli.review.doubts import sentence_with_marks
from stilltrue.cli.review.screen import styled
from stilltrue.prose.doubt import QUOTE
from stilltrue.review.doubt_diffs import doubt_diffs
from stilltrue.review.explanation import explain, explain_anchors, own_body
from stilltrue.review.items import FixedLine, ReviewItem
from stilltrue.review.marks import JudgedNote
from stilltrue.vault.body import headings
from stilltrue.workspace import Workspace

_SENTENCE = 480  # characters: six rows of a small terminal
_CONTEXT = 30  # characters on each side of a fix
_DECIDED = "The note decided this, so it is not rewritten. If that is reversed, `s` names its successor."


def item_lines(workspace: Workspace, judged: JudgedNote, item: ReviewItem) -> tuple[list[Text], int, int]:
    """Return the lines, how many of them end with the fix, and the line of the note that they are about."""
    lines = _sentence_lines(item) if item.doubts else []
    line = item.doubts[0].line if item.doubts else 1
    if item.fixes:
        lines += [styled("The fix" if all(fix.certain for fix in item.fixes) else "A likely fix", "bold")]
        lines += [*(text for each in item.fixed_lines for text in _fix_lines(each)), Text()]
    elif any(doubt.supersede for doubt in item.doubts):
        lines += [styled(_DECIDED, "bold"), Text()]
    through_fix = len(lines) - 1
    if item.finding:
        anchors = explain_anchors(workspace.vault, workspace.repos, judged)
        anchor = next(each for each in anchors if each.finding == item.finding)
        lines += [styled(*each) for each in anchor_lines(anchor, False, "`m`")]
        lines += [] if anchor.passages else _body_lines(judged)
        if not item.doubts:
            line = anchor.passages[0].line if anchor.passages else item.note.line(*anchor.written.key_path)
        return lines, through_fix, line
    lines += [styled(str(cause), "yellow") for cause in item.causes]
    diff = _without_repeats(doubt_diffs(item.doubts, workspace.repos).values())
    return [*lines, *(styled(text, diff_style(text)) for text in diff)], through_fix, line


def _without_repeats(diffs: Iterable[list[str]]) -> list[str]:
    """Join the excerpts, but for those whose first line an earlier one of the same file has shown."""
    kept: list[list[str]] = []
    for diff in filter(None, diffs):
        if not any(diff[0] == each[0] and diff[1] in each for each in kept):
            kept.append(diff)
    return [line for diff in kept for line in diff]


def note_lines(workspace: Workspace, judged: JudgedNote) -> list[Text]:
    """Everything that stands against a note, with whole diffs, and then its text."""
    explanation = explain(workspace.vault, workspace.repos, judged.note)
    evidence = explanation_lines(explanation, workspace.repos, True, "`m`")
    return [*(styled(*each) for each in evidence), *_body_lines(judged)]


def bare_note_lines(judged: JudgedNote) -> list[Text]:
    """Say why a note is in the queue, though no sentence or anchor of it is in doubt here."""
    if judged.is_held:
        return [styled(f"This machine cannot judge it: {judged.unknown}.", "yellow"), *_body_lines(judged)]
    if judged.earlier_status.lower() == "stale":
        return [styled("Marked stale by hand.", "bold"), *_body_lines(judged)]
    return [styled("Nothing flags it any more. `a` takes its marks out.", "bold green")]


def fix_list_lines(items: Sequence[ReviewItem]) -> list[Text]:
    lines = []
    for item in items:
        for each in item.fixed_lines:
            lines += [styled(f"{item.note.path}:{each.line}", "cyan"), *_fix_lines(each)]
    return lines


def _body_lines(judged: JudgedNote) -> list[Text]:
    return [Text(), *map(styled, own_body(judged.note).strip().splitlines())]


def _sentence_lines(item: ReviewItem) -> list[Text]:
    line = item.doubts[0].line
    above = [each for each in headings(item.note) if each.line <= line]
    lines = [styled(f"# {each.text}", "dim") for each in above[-1:] if each.line < line]
    for place in dict.fromkeys(doubt.place for doubt in item.doubts):
        doubts = [doubt for doubt in item.doubts if doubt.place == place]
        words = [doubt.text for doubt in doubts if doubt.kind != QUOTE]
        sentence = styled(sentence_with_marks(doubts[0].sentence, words, width=_SENTENCE))
        sentence.highlight_regex("».*?«", "bold red")
        facts = dict.fromkeys(doubt.now for doubt in doubts)
        lines += [sentence, Text(), *(styled(f"  {now}", "red") for now in facts), Text()]
    return lines


def _fix_lines(fixed: FixedLine) -> list[Text]:
    """The line before and after, cut down to what stands around the words that change."""
    first, *added = [line.rstrip("\r") for line in fixed.new.removesuffix("\n").split("\n")]
    old, new = (re.findall(r"\w+|.", text) for text in (fixed.old.rstrip("\r\n"), first))
    if not fixed.new or added:
        whole = [first, *added] if fixed.new else []
        return [styled(f"- {''.join(old)}", "red"), *(styled(f"+ {line}", "green") for line in whole)]
    before, after = styled("- ", "red"), styled("+ ", "green")
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        was, now = "".join(old[start:end]), "".join(new[new_start:new_end])
        if tag == "equal":
            head, tail = was[:_CONTEXT] * (start > 0), was[-_CONTEXT:] * (end < len(old))
            was = now = f"{head}…{tail}" if len(was) > len(head + tail) + 1 else was
        before += styled(was, "default" if tag == "equal" else "bold reverse red")
        after += styled(now, "default" if tag == "equal" else "bold reverse green")
    return [before, after]
