"""Cues in a note's first lines that it is a record. An example is a note's path, and then its text."""

from stilltrue.prose.cues.cue import Cue
from stilltrue.prose.cues.records import FINISHED

_RETIRED = "archived, superseded, deprecated, obsolete, historical"

RETIRED_BANNER = Cue(
    "retired-banner",
    "it opens with a banner that retires it",
    r"\W*(?:{callout}\W+)?(?:{alone}(?:[.:!]| \(?(?:on|by|20\d\d)\b)|historical (?:\w+ )?{historical}\b"
    r"|this {document} {verb} (?:now )?{retired}\b)",
    callout="note, warning",
    alone="archived, superseded, obsolete, historical",
    historical="document, record, plan, page",
    document="document, page, plan, note",
    verb="is, has been, was",
    retired=_RETIRED,
    examples=[
        "Queue.md\n> [!{callout}] **{alone}.** See [[Bus]].",
        "Queue.md\n> Historical design {historical}",
        "Queue.md\nThis {document} {verb} {retired}.",
        "Queue.md\n> This page is now\n> obsolete.",
        "Queue.md\n# Queue\nsuperseded by [[Bus]]",
    ],
    counterexamples=[
        "Queue.md\nArchived jobs stay for a day.",
        "Queue.md\nADR 1 is\r\n**superseded** by ADR 6.",
        "Queue.md\n> Historical note: it was a list.",
    ],
)
RETIRED_FIELD = Cue(
    "retired-field",
    "its first lines give a status that retires it",
    "{retired}",
    retired=_RETIRED,
    examples=["Queue.md\n**Status**: {retired}"],
)
TITLE_OF_ONE_CHANGE = Cue(
    "title-of-one-change",
    "its title is that of a fix, or of a plan or report for one change",
    r"# (?:{fix}:.*|.*\b(?:{stage} {document}|fix))",
    fix="fix, bug ?fix, hotfix",
    stage="implementation, completion",
    document="plan, summary, report",
    examples=[
        "Queue.md\n# {fix}: it stalls",
        "Queue.md\n# Queue {stage} {document}",
        "Queue.md\n# Stall fix",
    ],
    counterexamples=["Queue.md\n# Fix a stalled queue", "Queue.md\n# Queue prefix"],
)
FINISHED_FIELD = Cue(
    "finished-field",
    "its first lines say that the work is over",
    "{status}",
    status=FINISHED,
    examples=["Queue.md\n**Status**: ✅ {status}"],
    counterexamples=["Queue.md\n**Status**: Not complete"],
)
FIELD_OF_ONE_CHANGE = Cue(
    "field-of-one-change",
    "its first lines give a date and an issue, a commit or the like",
    "{field}",
    field="issue, ticket, severity, pr, commit, branch, solution, session",
    examples=["Queue.md\n**Date**: 2025-01-02\n**{field}**: 12"],
    counterexamples=["Queue.md\n**Issue**: 12"],
)
KEPT_UP_FIELD = Cue(
    "kept-up-field",
    "its first lines say when it was last updated",
    "updated",
    examples=["Queue.md\n**Status**: Complete\n**Last updated**: 2025-01-02"],
)
