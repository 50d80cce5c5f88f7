"""Cues by which a sentence is about the past or about a plan. The examples mention `drain_all`."""

from stilltrue.prose.cues.cue import Cue
from stilltrue.prose.cues.work import MAKE

PAST_ITEM = Cue(
    "past-item",
    "the list item is a finished task or a dated entry in a log",
    r"[ \t>]*[-*+] +(?:\[x\] |[*_\[(]*20\d\d-\d\d-\d\d[*_\])]*(?::| [—–-] ))",  # noqa: RUF001
    examples=["- [x] Call `drain_all`", "- **2025-01-02**: `drain_all` stalls"],
    counterexamples=["- [ ] Call `drain_all`"],
)
# A bare tick may mean "supported".
SETTLED_ROW = Cue(
    "settled-row",
    "the table's row is about a finding that is closed",
    r"\|(?:\s*+✅[^\w|]*{closed}|[^\w|]*+fixed in )",
    closed=r"PR\b, #\d, fixed, resolved",
    examples=["| `drain_all` stalls | ✅ {closed} |", "| `drain_all` stalls | Fixed in 1.2 |"],
    counterexamples=["| `drain_all` | ✅ |"],
)
PAST_TIME = Cue(
    "past-time",
    "the clause names a time in the past, and is in the past tense",
    r"\b(?i:{until}) (?:{roughly}[ -])?(?:{month}[a-z]*\b|{moment}|th(?:e|is|at) (?:\w+ )?{event}\w*)"
    r"|(?i:\b(?:{then}|{period}s? ago|{early} {edition}s?)\b"
    r"|(?:^\W*|\b{subject} ){at_first}\b(?! \w+ed (?!`|an? |the |in )))",
    until="until, till, before, prior to, up to, back in",
    roughly="early, mid, late, about",
    month="Jan, Feb, Mar, Apr, May, Jun, Jul, Aug, Sep, Oct, Nov, Dec",
    moment=r"20\d\d\b, Q[1234]\b, v\d, version \d, release \d, #\d, PR #\d, then\b, recently\b, last \w",
    event="rewrite, refactor, redesign, rework, split, fix, change",
    then="at the time, back then, in the past, historically, last month, last year",
    period="day, week, month, year",
    early="earlier, older, early, first",
    edition="version, release, revision, draft",
    subject="we, it, this, they, was, were",
    at_first="originally, previously",
    match_case=True,
    examples=[
        "We used `drain_all` {until} {roughly} {month}.",
        "We used `drain_all` until {moment}.",
        "We used `drain_all` before the {event}.",
        "We used `drain_all` {then}.",
        "We used `drain_all` two {period}s ago.",
        "In {early} {edition}s we used `drain_all`.",
        "An earlier draft paired it with `drain_all`, as if jobs are never late.",
        "Then {subject} {at_first} ran all the jobs through `drain_all`.",
    ],
    counterexamples=["We used `drain_all`.", "`drain_all` blocks until March."],
)
PAST_VERB = Cue(
    "past-verb",
    "the clause is in the past tense",
    r"(?<!\bis )(?<!\bare )(?<!\bbe )\b(?:[a-z]{2,}ed|{irregular})\b",
    irregular="was, were, had, did, ran, took, kept, held, went, wrote, sent",
    match_case=True,
    examples=["Until March `drain_all` {irregular} it.", "Until March `drain_all` blocked."],
)
PRESENT_VERB = Cue(
    "present-verb",
    "the clause is also about the present",
    r"\b{verb}\b",
    verb="is, are, has, must, can, will",
    match_case=True,
    examples=["`drain_all` {verb} what we used until March."],
)
TURN_OF_TIME = Cue(
    "turn-of-time",
    "a new clause starts, which may be about another time",
    r"[;|]|\b{turn}\b",
    turn="but, now, today, whereas",
    examples=[
        "Until March we polled, {turn} we call `drain_all`.",
        "Until March we polled; see `drain_all`.",
    ],
)
PLANNED_BEFORE = Cue(
    "planned-before",
    "the sentence plans to add it",
    r"(?:(?:\b(?:we|I)(?:'ll| {intend})|\b(?:plans?|planned) (?:is )?to|\b{label}\W*)(?: \w+)? ?{make}"
    r"|\b(?:we propose|a {future})|\[ \] {task})(?: (?!{preposition} )\w+){0,3}[ *]+`\Z",
    intend="will, could, might, may, should, want to, need to",
    label="TODO, proposal",
    make=MAKE,
    future="future, planned, proposed, hypothetical",
    task="implement, introduce",
    preposition="to, in, for, on, with, from",
    examples=[
        "We {intend} {make} `drain_all`.",
        "The plan is to add `drain_all`.",
        "{label}: add `drain_all`.",
        "We propose `drain_all`.",
        "A {future} `drain_all` helps.",
        "- [ ] {task} `drain_all`",
    ],
    counterexamples=["We will add a test {preposition} `drain_all`."],
)
PLANNED_AFTER = Cue(
    "planned-after",
    "the sentence says that it does not exist yet",
    r"`[ *]*(?:\w+ )?(?:\((?:{planned}|future|not (?:yet )?{built})[),;]|does not exist yet"
    r"|is (?:only )?(?:{planned}|not yet {built})|(?:will|is to) be {introduced})",
    planned="planned, proposed",
    built="built, implemented",
    introduced="introduced, implemented",
    examples=[
        "`drain_all` ({planned})",
        "`drain_all` (future)",
        "`drain_all` is not yet {built}.",
        "`drain_all` does not exist yet.",
        "`drain_all` will be {introduced}.",
    ],
)
