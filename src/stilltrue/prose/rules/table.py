"""Every rule, from the worst kind of doubt to the mildest."""

from stilltrue.prose.rules import details, lines, names, numbers, paths, quotes, signatures, values
from stilltrue.prose.rules.rule import Rule

RULES = (
    Rule("gone", True, names.looks_at, names.check, names.ids),
    Rule("path_gone", True, paths.looks_at, paths.check, paths.ids, paths.depends_on),
    Rule("value", True, values.looks_at, values.check, values.ids, compare=values.compare),
    Rule(
        "signature", True, signatures.looks_at, signatures.check, signatures.ids, compare=signatures.compare
    ),
    Rule("quote", False, quotes.looks_at, quotes.check, quotes.ids, compare=quotes.compare),
    Rule("detail", False, details.looks_at, details.check, details.ids, details.depends_on, details.compare),
    Rule("number", False, numbers.looks_at, numbers.check, numbers.ids),
    Rule("line_drift", False, lines.looks_at, lines.check, lines.ids, paths.depends_on, heeds_cues=False),
)
