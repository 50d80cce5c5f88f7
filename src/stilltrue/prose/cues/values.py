"""Cues that a sentence or a table gives a name's value. The examples are about `wait_secs`."""

from stilltrue.prose.cues.cue import Cue

_DEFAULT = "default, défaut, defecto, padrão, standard, умолчани, 默认, 預設, デフォルト, 既定, 기본"


def _table(header: str, row: str) -> str:
    return f"| Name | {header} |\n|---|---|---|\n| `wait_secs` | {row} |"


DEFAULT = Cue(
    "default",
    "the sentence speaks of a default",
    "{default}",
    default=_DEFAULT,
    examples=["{default}: `wait_secs = 30`"],
)
DEFAULT_IS = Cue(
    "default-is",
    "the value is given as the default, or as the current one",
    r"(?:{default}|{current})\w*[\s*]*(?:value\b)?\s*(?:{verb}\b|{sign})?",
    default=_DEFAULT,
    current="currently",
    verb="is, to, of",
    sign=":, ：, =, 为, 是, は",  # noqa: RUF001
    examples=[
        "`wait_secs` bounds it ({default} {sign} 30).",
        "`wait_secs` bounds it (default value {verb} 30).",
        "`wait_secs` bounds it, {current} 30.",
    ],
)
DEFAULT_AFTER_VALUE = Cue(
    "default-after-value",
    "the value is followed by the word default",
    r"[`*\s]*(?:\(|by )default\W",
    match_case=True,
    examples=["`wait_secs` 30 (default)", "`wait_secs`: `30` by default, or longer"],
)
DEFAULT_AFTER_ASSIGNMENT = Cue(
    "default-after-assignment",
    "the assignment is called the default",
    r"`[\s*]*(?:\(|by |is the )default",
    match_case=True,
    examples=["`wait_secs = 30` is the default.", "`wait_secs = 30` (default)"],
)
NAME_IS = Cue(
    "name-is",
    "a verb or a sign joins the name to the value",
    r"[\s*]*(?:{noun} )?(?:(?P<verb>(?:, which )?{verb}(?: {now})?(?: {fixed} (?:to|at))?\s|of\s)"
    r"|[(（,]\s*=?|[=:：≈—–]|- |(?P<bare>))",  # noqa: RUF001
    noun="constant, setting, option, flag, field",
    verb="is, are, equals",
    now="currently, now, still",
    fixed="set, fixed",
    match_case=True,
    examples=[
        "The `wait_secs` {noun} {verb} {now} {fixed} at 30.",
        "A `wait_secs` of 30.",
        "`wait_secs` (30)",
    ],
)
NAME_IS_SPAN = Cue(
    "name-is-span",
    "the next code span is the name's value, and no other name",
    r"`[\s*]*(?:is|=|:|\(|\(?defaults?(?: to|:)?)[\s*]*`",
    match_case=True,
    examples=["`wait_secs` is `no_limit`.", "`wait_secs` defaults to `no_limit`."],
)
CURRENT_COLUMN = Cue(
    "current-column",
    "the column holds the current value",
    "current",
    examples=[_table("Current | Wanted", "30 | 60")],
)
VALUE_COLUMN = Cue(
    "value-column",
    "the column holds the value",
    r"\W*{value}\W*",
    value="values?, wert, valeur, valore?, значение, 值, 値, 값",
    examples=[_table("{value} | Meaning", "30 | the wait")],
)
TYPE_COLUMN = Cue(
    "type-column",
    "the column holds the type",
    "type",
    examples=[_table("Type | Value", "`int` | `long`")],
)
FORMER_COLUMN = Cue(
    "former-column",
    "the column holds a former default",
    r"\b{former}\b",
    former="before, old, previous, former, original",
    examples=[_table("Default ({former}) | Default", "10 | 30")],
)
OTHER_COLUMN = Cue(
    "other-column",
    "the column holds something other than today's value",
    r"\b{title}\b|#",
    title=r"before, after, old, new, previous, former, original, was, from, to, min\w*, max\w*, "
    r"target, lines?, v\d, uses, usages?, callers, refs, references, priority, step, phase, no, tests?, ci, "
    "staging, dev",
    examples=[_table("{title} | Meaning", "30 | the wait"), _table("# | Meaning", "30 | the wait")],
)
