"""Cues that a sentence plans a change or reports one. An example is a plan's text, with `drain_all` in it.

They are sought in words that have `\\0` for the mention, and `x` for any other code.
"""

from stilltrue.prose.cues.cue import Cue

DONE = "added, created, updated, modified, refactored, rewrote, wrote"
MAKE = "add, introduce, create, implement, build, define, expose"
# The sentence, a table's cell, or what follows a label.
_CLAUSE = r"(?:^(?:[^\w\0]|\d)*+|(?:[:—–|→]| -+ )[^\w\0]{0,8}+)"  # noqa: RUF001

WORK_DONE = Cue(
    "work-done",
    "the sentence reports what somebody did",
    rf"(?:{_CLAUSE}|\b(?:we|I) (?:have |also )*)"
    r"(?:{did}\b(?![*_ ]+(?:by|when|on|at|to the) )|{built}\b(?![*_ ]+{preposition}\b|-))",
    did=f"{DONE}, fixed, removed, deleted, moved, renamed, changed, replaced, extracted, migrated, "
    "introduced, ported, reviewed, audited, verified",
    built="implemented, built, made, extended, enhanced, improved, wired, converted, switched, simplified",
    preposition="in, by, as, with, on, from, using, via",
    examples=["- **{did}**: `drain_all`", "{built} `drain_all`.", "`drain_all` - Added a limit."],
    counterexamples=[
        "Implemented {preposition} `drain_all`.",
        "Created by `drain_all`.",
        "| `drain_all` | Verified |",
    ],
)
# What is to be changed must exist, so "Extend `x`" and "Add it to `x`" are claims about the code.
TO_BE_MADE = Cue(
    "to-be-made",
    "the sentence asks for it to be made or removed",
    rf"(?:{_CLAUSE}(?:also |then )?|\b{{modal}} )(?:(?:{{make}}|{{unmake}}|new)\b|{{unspaced}})"
    r"(?:[^\w\0|;.]++(?:x\b|and\b))*+(?:[^\w\0|;.]++(?!{preposition}\b)\w+){0,5}[^\w\0|;.]*+\0",
    modal="will, should, needs? to",
    make=MAKE,
    unmake="remove, delete",
    unspaced="新增, 新建, 添加, 创建",
    preposition="to, in, into, for, on, with, from, of, at, under, like, via, using, that, as, after, before",
    examples=[
        "1. {make} `fill_all` and `drain_all`.",
        "The worker {modal} add a helper `drain_all`.",
        "**Line 3**: {unmake} the slow little helper `drain_all`",
        "New function `drain_all`, with a limit.",
        "{unspaced} `drain_all`。",
        "Add a helper:\n\n```py\ndrain_all(jobs)\n```",
    ],
    counterexamples=[
        "Add a limit {preposition} `drain_all`.",
        "Extend `drain_all`.",
        "| `drain_all` | Remove each job |",
        "It is slow, so add a limit:\n\n```py\ndrain_all(jobs)\n```",
    ],
)
MARKED_AS_NEW = Cue(
    "marked-as-new",
    "it is marked as new, so the sentence does not say that it exists",
    r"\0[*_ |—–:-]*\(?new(?: file)?[*_]*(?:[):,|]| [—–-]|$)",  # noqa: RUF001
    examples=["Files: `drain_all` (new)", "| `drain_all` | **New** |"],
    counterexamples=["`drain_all` new jobs first."],
)
LIST_TO_BE_MADE = Cue(
    "list-to-be-made",
    "it heads an entry in a list of things to be made or removed",
    r"\w to (?:{make}|remove|delete)\W*$|^[\W\d]*(?:new (?:\w+ )?{things}\W*$|{make}\b.*:\W*$)",
    make=MAKE,
    things="files?, modules?, functions, types, tests",
    examples=[
        "## New {things}\n\n- `drain_all`",
        "**Helpers to {make}:**\n- one\n- `drain_all`: the loop",
        "Add to the queue:\n\n- `drain_all`",
    ],
    counterexamples=["## Files to modify\n\n- `drain_all`", "## New files\n\n- One that calls `drain_all`."],
)
