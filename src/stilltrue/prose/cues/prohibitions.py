"""Cues that what a sentence mentions must not exist, so that deleting it only makes the sentence truer."""

from stilltrue.prose.cues.changes import UP_TO_MENTION
from stilltrue.prose.cues.cue import Cue

FORBIDDING = "never, do not, don['’]t, must not, mustn['’]t, should not, shouldn['’]t, shall not"  # noqa: RUF001

NOT_TO_BE_MADE = Cue(
    "not-to-be-made",
    "the sentence forbids making it",
    r"\b(?:{forbidding}[*_]* (?:ever )?{make}|avoid {making})\b(?:\W+(?!{preposition}\b)\w+){0,3}?"
    + UP_TO_MENTION,
    forbidding=FORBIDDING,
    make="create, re-?create, commit, check in, add, re-?add, reintroduce, bring back, restore",
    making="creating, re-?creating, committing, adding, reintroducing",
    preposition="to, in, into, under, without, before, until, unless, from, outside, inside, with, by",
    examples=[
        "{forbidding} {make} `drain_all`.",
        "Avoid {making} `drain_all`.",
        "**Never** add a second `drain_all`.",
    ],
    counterexamples=["Never add jobs {preposition} `drain_all`."],
)
NOT_TO_EXIST = Cue(
    "not-to-exist",
    "the sentence says that it must not exist",
    r"[`*_\s]*(?:{modal} {negation}[*_]* (?:exist|be {made})|(?:is|are) {banned})\b",
    modal="must, should, shall, may",
    negation="not, never",
    made="created, committed, checked in, added, reintroduced, present",
    banned="forbidden, banned, prohibited",
    examples=[
        "`drain_all` {modal} {negation} exist.",
        "`drain_all` must not be {made}.",
        "`drain_all` is {banned}.",
    ],
    counterexamples=["`drain_all` must not block."],
)
