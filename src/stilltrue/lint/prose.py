"""Rules on what a note's text says in a form that no tool can follow."""

import re
from collections.abc import Iterator

from stilltrue.errors import Problem
from stilltrue.lint.context import LintContext
from stilltrue.patterns import regex
from stilltrue.vault.body import prose
from stilltrue.wording import counted

# Without the space or the link after it, `::` is far more often a path in Rust or C++.
_FIELD_SIGN = regex(r"::(?:[ \t]|\[\[)")
_FIELD = regex(
    r"(?:^[ \t>]*+(?:[-*+][ \t]++)?(?:\*\*(?P<bold>\w[\w -]{0,40})\*\*|(?P<bare>\w[\w-]{0,40}))"
    r"|\[(?P<square>\w[\w -]{0,40})|\((?P<round>\w[\w-]{0,40}))::(?:[ \t]++\S|\[\[)",
    re.MULTILINE,
)
_PATH_ROOTS = frozenset({"std", "core", "crate", "self", "Self", "super"})


def dataview_inline_field(survey: LintContext) -> Iterator[Problem]:
    for note in survey.current:
        if not _FIELD_SIGN.search(note.text, note.block.body_start):
            continue
        text = prose(note)
        line, position = 1, 0
        for field in _FIELD.finditer(text):
            key = next(filter(None, field.groups()))
            line += text.count("\n", position, field.start())
            position = field.start()
            if key not in _PATH_ROOTS:
                message = f"`{key}::` is a Dataview field, which Bases cannot read. Make it a property"
                yield Problem(note.path, line, message)


def unanchored_reference(survey: LintContext) -> Iterator[Problem]:
    for path, cited in survey.citing_lines.items():
        if cited:
            message = (
                f"it has {counted(len(cited), 'reference')} to lines of code, and no `code_refs`, so nothing "
                "will notice when that code changes. Run `stilltrue migrate refs` or `stilltrue anchor`"
            )
            yield Problem(path, cited[0], message)
