"""Every rule, from the worst kind of doubt to the mildest."""

from stilltrue.prose.doubt import COMMAND, MEMBERS, VERSION
from stilltrue.prose.rules import (
    calls,
    commands,
    details,
    lines,
    members,
    modules,
    names,
    numbers,
    path_patterns,
    paths,
    quotes,
    signatures,
    values,
    versions,
)
from stilltrue.prose.rules.rule import Rule

# The ways of writing a mention for which a fresh sample showed the firm rules right: see docs/figures.md.
FIRM_STYLES = frozenset({""})

RULES = (
    Rule("gone", True, names.looks_at, names.check, names.ids, reads_loose=True),
    Rule("path_gone", True, paths.looks_at, paths.check, paths.ids, paths.depends_on, reads_loose=True),
    Rule("value", True, values.looks_at, values.check, values.ids, compare=values.compare),
    Rule(
        "signature", True, signatures.looks_at, signatures.check, signatures.ids, compare=signatures.compare
    ),
    Rule("quote", False, quotes.looks_at, quotes.check, quotes.ids, compare=quotes.compare),
    Rule("detail", False, details.looks_at, details.check, details.ids, details.depends_on, details.compare),
    Rule(
        VERSION, False, versions.looks_at, versions.check, versions.ids, versions.depends_on, reads_loose=True
    ),
    Rule(
        COMMAND, False, commands.looks_at, commands.check, commands.ids, commands.depends_on, reads_loose=True
    ),
    Rule(MEMBERS, False, members.looks_at, members.check, members.ids, members.depends_on, reads_loose=True),
    Rule("number", False, numbers.looks_at, numbers.check, numbers.ids),
    Rule(
        "line_drift",
        False,
        lines.looks_at,
        lines.check,
        lines.ids,
        paths.depends_on,
        heeds_cues=False,
        reads_loose=True,
    ),
    Rule(
        "path_gone", False, modules.looks_at, modules.check, modules.ids, modules.depends_on, reads_loose=True
    ),
    Rule(
        "path_gone",
        False,
        path_patterns.looks_at,
        path_patterns.check,
        path_patterns.ids,
        path_patterns.depends_on,
        reads_loose=True,
    ),
    Rule("signature", False, calls.looks_at, calls.check, calls.ids, reads_loose=True),
)
