"""Every rule, from the worst kind of doubt to the mildest."""

from stilltrue.prose.doubt import COMMAND, DETAIL, LINE_DRIFT, MEMBERS, NUMBER, QUOTE, VERSION
from stilltrue.prose.rules import (
    calls,
    commands,
    details,
    file_counts,
    lines,
    members,
    modules,
    named_files,
    names,
    numbers,
    path_patterns,
    paths,
    quoted_paths,
    quotes,
    signatures,
    values,
    versions,
)
from stilltrue.prose.rules.rule import Rule

# The kinds and the forms whose doubts mark no note, as too few in a sample were right: see docs/figures.md.
_WEAK_FORMS = (
    "constant",
    "toolchain",
    "module",
    "free value",
    "example",
    "call",
    "container",
    "prefixed",
    "forge",
    "count",
    "file count",
    "named file",
    "pattern",
    "quoted path",
)
NOT_FIRM = frozenset({QUOTE, DETAIL, NUMBER, LINE_DRIFT, *_WEAK_FORMS})

RULES = (
    Rule("gone", names.looks_at, names.check, names.ids, reads_loose=True),
    Rule("path_gone", paths.looks_at, paths.check, paths.ids, paths.depends_on, reads_loose=True),
    Rule("value", values.looks_at, values.check, values.ids, compare=values.compare, reads_loose=True),
    Rule("signature", signatures.looks_at, signatures.check, signatures.ids, compare=signatures.compare),
    Rule(VERSION, versions.looks_at, versions.check, versions.ids, versions.depends_on, reads_loose=True),
    Rule(COMMAND, commands.looks_at, commands.check, commands.ids, commands.depends_on, reads_loose=True),
    Rule(MEMBERS, members.looks_at, members.check, members.ids, members.depends_on, reads_loose=True),
    Rule("path_gone", modules.looks_at, modules.check, modules.ids, modules.depends_on, reads_loose=True),
    Rule(
        "path_gone",
        path_patterns.looks_at,
        path_patterns.check,
        path_patterns.ids,
        path_patterns.depends_on,
        reads_loose=True,
    ),
    Rule(
        "path_gone",
        quoted_paths.looks_at,
        quoted_paths.check,
        quoted_paths.ids,
        quoted_paths.depends_on,
        reads_loose=True,
    ),
    Rule(
        MEMBERS, file_counts.looks_at, file_counts.check, file_counts.ids, paths.depends_on, reads_loose=True
    ),
    Rule("signature", calls.looks_at, calls.check, calls.ids, reads_loose=True),
    Rule("gone", named_files.looks_at, named_files.check, named_files.ids, named_files.depends_on),
    Rule(QUOTE, quotes.looks_at, quotes.check, quotes.ids, compare=quotes.compare),
    Rule(DETAIL, details.looks_at, details.check, details.ids, details.depends_on, details.compare),
    Rule(NUMBER, numbers.looks_at, numbers.check, numbers.ids),
    Rule(
        LINE_DRIFT,
        lines.looks_at,
        lines.check,
        lines.ids,
        paths.depends_on,
        heeds_cues=False,
        reads_loose=True,
    ),
)
