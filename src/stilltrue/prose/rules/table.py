"""Every rule, from the worst kind of doubt to the mildest."""

from stilltrue.prose.doubt import COMMAND, DETAIL, LINE_DRIFT, MEMBERS, NUMBER, QUOTE, VERSION
from stilltrue.prose.rules.rule import Rule
from stilltrue.prose.text.spans import name_parts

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
    Rule("gone", "names", lambda it: it.words and it.form != "fence", reads_loose=True),
    Rule("path_gone", "paths", lambda it: it.file, reads_loose=True),
    Rule("value", "values", lambda _: True, reads_loose=True),
    Rule("signature", "signatures", lambda it: "(" in it.text),
    Rule(VERSION, "versions", lambda it: it.form == "version", reads_loose=True),
    Rule(COMMAND, "commands", lambda it: it.form == "command", reads_loose=True),
    Rule(MEMBERS, "members", lambda it: it.form in ("list", "count"), reads_loose=True),
    Rule("path_gone", "modules", lambda it: "." in it.name and not it.file, reads_loose=True),
    Rule("path_gone", "path_patterns", lambda it: it.form != "fence" and "/" in it.text, reads_loose=True),
    Rule(
        "path_gone",
        "quoted_paths",
        lambda it: it.form == "path" and it.style != "tree" and not it.ranges,
        reads_loose=True,
    ),
    Rule(MEMBERS, "file_counts", lambda it: it.form == "path" and it.file.endswith("/"), reads_loose=True),
    Rule(
        "signature",
        "calls",
        lambda it: it.is_called and name_parts(it.name)[-1] in it.words,
        reads_loose=True,
    ),
    Rule("gone", "named_files", lambda it: it.form == "span" and it.words),
    Rule(QUOTE, "quotes", lambda it: it.form == "fence" and it.words),
    Rule(DETAIL, "details", lambda it: it.name or it.form == "span"),
    Rule(NUMBER, "numbers", lambda it: it.form == "note"),
    Rule(LINE_DRIFT, "lines", lambda it: it.ranges, heeds_cues=False, reads_loose=True),
)
