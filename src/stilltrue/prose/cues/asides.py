"""Cues that a number beside a name is not the value that it has today. The examples are about `wait_secs`."""

from stilltrue.prose.cues.cue import Cue

_PLACE = "tests?, testing, ci, staging, dev, development"
_IN = "in, on, for, under, during"

SUPPOSED = Cue(
    "supposed",
    "the value is only supposed",
    r"(?:\b{suppose}|(?:^\W*|let's )say)(?: that)?[ *]+`\Z",
    suppose="if, when, whenever, unless, imagine",
    examples=["{suppose} `wait_secs` is 30, it stops.", "Say `wait_secs` is 30."],
)
THERE_OR_THEN = Cue(
    "there-or-then",
    "the value is that of another place or version",
    r"(?:^\W*{within} (?:the |our )?{place}\b|\b(?:before|until) v\d[.\d]*|^\W*in v\d[.\d]*"
    r"|\bat the time of(?: \w+){1,3})[, *]*`\Z",
    within=_IN,
    place=_PLACE,
    examples=[
        "{within} {place}, `wait_secs` is 30.",
        "In v1.2 `wait_secs` = 30.",
        "Until v2 `wait_secs` = 30.",
        "At the time of the outage `wait_secs` = 30.",
    ],
)
QUALIFIED = Cue(
    "qualified",
    "the words after the value make it a bound, a case or that of another place",
    r"(?: \w+[`*]*|[`*]*(?: \w+)?) (?:{within} (?:the |our )?{place}\b|or {beyond}\b|means\b)",
    within=_IN,
    place=_PLACE,
    beyond="more, less, fewer, higher, lower, above, below",
    examples=[
        "`wait_secs` is 30 {within} {place}.",
        "`wait_secs` is 30 or {beyond}.",
        "`wait_secs = 30` means 30 s.",
    ],
)
COUNT = Cue(
    "count",
    "the number counts something else, such as the name's uses",
    r"[\s*]*\d+ {counted}\b",
    counted="callers?, call sites?, usages?, uses, references, tests, places, occurrences, times the, "
    "lines? above, lines? below",
    examples=["`wait_secs` is 30 {counted}."],
)
LABEL = Cue(
    "label",
    "the number names a section, a step or the like",
    r"(?:[#§]|\b{label}s?[ -])\Z",
    label="section, chapter, part, layer, step, phase, stage, line, item, PR, issue, ADR",
    examples=["See {label} 30 (`wait_secs`).", "Fixed in #30 (`wait_secs`)."],
)
NEW_CLAUSE = Cue(
    "new-clause",
    "a new clause starts, which may have another subject",
    r"[.;:,(|—–]| - |\b{joint}\b",  # noqa: RUF001
    joint="and, but, which",
    match_case=True,
    examples=[
        "`wait_secs` bounds it {joint} workers default to 30.",
        "`wait_secs` helps; peers default to 30.",
    ],
)
ANOTHER_SUBJECT = Cue(
    "another-subject",
    "the default is that of something else",
    r"\s*(?:there (?:is|are)|(?:{article} )?(?:[a-z]+ ){0,3}[a-z]+) \Z",
    article="the, each, a",
    examples=["`wait_secs` bounds it; {article} pool of idle peers defaults to 30."],
    counterexamples=["`wait_secs` bounds it; the wait defaults to 30."],
)
SAME_SUBJECT = Cue(
    "same-subject",
    "the clause is still about the name",
    r"\b{itself}\b",
    itself=r"it, this, that, value, setting, option, flag, field, limit, is, by, if, when, \w+ly",
    examples=["`wait_secs` bounds it; {itself} defaults to 30."],
)
CASE = Cue(
    "case",
    "the assignment is a case or an instruction",
    r"\b{lead}[ *]+`\Z",
    lead=r"when, if, with, set, setting, use, pass, export, e\.g\.,?",
    examples=["It is slow: {lead} `wait_secs = 30`."],
)
CONDITION = Cue(
    "condition",
    "the value is part of a condition",
    r"\b{when}\b[^,;:]*\Z",
    when="when, whenever, if, unless, once, while, until",
    examples=["It stops {when} its age reaches `wait_secs` = 30."],
)
ORDER = Cue(
    "order",
    "the sentence tells the reader to set the value",
    r"\b{order}(?: \w+){0,2}[ *:]+`\Z",
    order="set, setting, pass, export, add, change, bump, raise, lower, increase, reduce",
    examples=["{order} the `wait_secs` = 30."],
)
HEDGE = Cue(
    "hedge",
    "the value is an example or advice",
    r"\b{hedge}(?!\w)",
    hedge=r"examples?, e\.g\., for instance, recommend\w*, suggest\w*, propos\w+, consider, try, suppose, "
    r"assum\w+, should, could, would, overrid\w+, shipped, initially",
    examples=["Here ({hedge}) `wait_secs` is 30."],
)
ARROW_TO_VALUE = Cue(
    "arrow-to-value",
    "an arrow leads on from the value",
    r"`?\s*{arrow}",
    arrow="→, ->",
    examples=["`wait_secs`: 30 {arrow} more", "`wait_secs = 30` {arrow} slow"],
)
FORMER_VALUE = Cue(
    "former-value",
    "the value is a former one, an example, or one to set",
    r"(?:\b{lead}|(?<!is )\b[Ss]et(?: it| this)? to)\s+\W?[\w,.]+",
    lead=r"from, was, not, e\.g\.,?",
    match_case=True,
    examples=["`wait_secs` is long, {lead} 30.", "`wait_secs` is long, so set it to 30."],
)
NO_VALUE = Cue(
    "no-value",
    "the number is a place, a bound, a footnote or part of a link",
    r"(?:\b(?:{used} {within}|{place}|be {bound})|^\s*(?:[<>]=?|[≤≥])) ?`?\d[\d,._]*"
    r"|\[\^\w+\]|\[\[.*?(?:\]\]|$)",
    used="used, read, called, checked, referenced, appears",
    within="in, by, at",
    place="lines?, step, phase, all, since",
    bound="at least, at most, a multiple of, above, below, more than, less than, greater than",
    examples=[
        "`wait_secs`, {used} {within} 30 files.",
        "`wait_secs`, see {place} 30.",
        "`wait_secs` must be {bound} 30.",
        "`wait_secs` >= 30",
        "`wait_secs` helps[^30], see [[Note 30]].",
    ],
)
PAST_CHANGE = Cue(
    "past-change",
    "the sentence tells of a change of the value, or of a former value",
    r"\d\W{0,3}{arrow}\W{0,3}\d|(?<!\bbe )(?<!\bis )(?<!\bare )\b{changed}(?: \S+){0,3}? (?:from|to)\b"
    r"|\b{past}\b",
    arrow="→, ->, =>",
    changed="increased, decreased, raised, lowered, reduced, bumped, changed",
    past="was, were, had, previously, originally, shipped with, launched with",
    examples=["`wait_secs`: 10 {arrow} 30", "We {changed} `wait_secs` to 30.", "`wait_secs` {past} 30."],
    counterexamples=["`wait_secs` (30) can be raised to a minute."],
)
SUBORDINATE_CLAUSE = Cue(
    "subordinate-clause",
    "the past tense is only that of a subordinate clause",
    r"\b{joint}\b[^,;`]*",
    joint="if, when, that, unless, whose, after",
    match_case=True,
    examples=["`wait_secs` (30) applies {joint} the peer was slow."],
)
