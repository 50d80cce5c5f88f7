"""Alerts as a SARIF 2.1.0 log, which code scanning and editors read."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

import click

from stilltrue.cache import digest
from stilltrue.cli.pull_requests.alerts import Alert
from stilltrue.masking import masked
from stilltrue.prose.advice import advice
from stilltrue.prose.doubt import Doubt
from stilltrue.vault.frontmatter.block import BOM
from stilltrue.vault.markdown.quoting import on_one_line
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault

Json = dict[str, Any]

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_NOTES, _CODE = "NOTES", "CODE"  # the roots of the two checkouts, from which paths count
_DOUBT_HELP = (
    "The sentence was true when it was written, and the code has changed since. Correct it, or keep it "
    "with `stilltrue accept NOTE`. `stilltrue audit NOTE --explain` tells why it was doubted."
)
_ANCHOR_HELP = (
    "An anchor of the note watches this code. Read the note, correct it if need be, and run "
    "`stilltrue accept NOTE --worktree`."
)


def print_sarif(alerts: Sequence[Alert], vault: Vault, remarks: Sequence[str]) -> None:
    """`remarks` say what could not be judged, or was left out."""
    from importlib.metadata import version  # a tenth of the imports of `audit`

    top, prefix = (vault.checkout.top, vault.checkout.prefix) if vault.checkout else (vault.root, "")
    roots = {_NOTES: top}
    if code := next((alert.code for alert in alerts if alert.code), None):
        roots[_CODE] = code.root
    rules = {_rule_id(alert): _rule(alert) for alert in alerts}
    notifications = [{"level": "warning", "message": _message(remark)} for remark in remarks]
    run = {
        "tool": {
            "driver": {"name": "stilltrue", "version": version("stilltrue"), "rules": [*rules.values()]}
        },
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "originalUriBaseIds": {
            name: {"uri": f"{root.as_uri().rstrip('/')}/"} for name, root in roots.items()
        },
        "columnKind": "unicodeCodePoints",
        "results": [
            _result(alert, _file(_NOTES, prefix + alert.note.path), fingerprint)
            for alert, fingerprint in zip(alerts, _fingerprints(alerts), strict=True)
        ],
    }
    click.echo(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2))


def _rule_id(alert: Alert) -> str:
    """A doubt and a verdict may both be `renamed`."""
    return f"{'sentence' if alert.doubt else 'anchor'}/{alert.kind}"


def _rule(alert: Alert) -> Json:
    title = "The code no longer fits a sentence" if alert.doubt else "A change touches a note's code"
    advised = _DOUBT_HELP if alert.doubt else _ANCHOR_HELP
    return {
        "id": _rule_id(alert),
        "shortDescription": {"text": f"{title}: {alert.kind.replace('_', ' ')}"},
        "fullDescription": {"text": advised},
        "help": {"text": advised},
    }


def _fingerprints(alerts: Sequence[Alert]) -> Iterator[str]:
    """Yield a lasting name for each. A note may repeat a doubt, and a viewer merges namesakes."""
    seen = Counter[str]()
    for alert in alerts:
        name = digest(alert.note.path, alert.about, digits=16)
        seen[name] += 1
        yield f"{name}:{seen[name]}"


def _result(alert: Alert, note_file: Json, fingerprint: str) -> Json:
    doubt, code = alert.doubt, alert.code
    region = _doubted_region(alert.note, doubt) if doubt else {"startLine": 1}
    in_note = {"physicalLocation": {"artifactLocation": note_file, "region": region}}
    result = {
        "ruleId": _rule_id(alert),
        "level": "note" if alert.level == "notice" else alert.level,
        "message": _message(alert.message),
        "locations": [in_note],
        "partialFingerprints": {"stilltrue/v1": fingerprint},
    }
    if code:
        changed = {"artifactLocation": _file(_CODE, code.path), "region": {"startLine": code.line}}
        result["locations"] = [{"physicalLocation": changed}]
        result["relatedLocations"] = [{"id": 1, **in_note, "message": _message(alert.note.path)}]
    if doubt and doubt.fix and all(masked(edit.new) == edit.new for edit in doubt.fix.edits):
        replacements = [
            {"deletedRegion": _region(alert.note, line, column, old), "insertedContent": {"text": new}}
            for line, column, old, new in doubt.fix.edits
        ]
        fix = {
            "description": _message(advice(doubt)),
            "artifactChanges": [{"artifactLocation": note_file, "replacements": replacements}],
            "properties": {"certain": doubt.fix.certain},
        }
        result["fixes"] = [fix]
    return result


def _file(root: str, path: str) -> Json:
    return {"uri": quote(os.fsencode(path)), "uriBaseId": root}


def _doubted_region(note: Note, doubt: Doubt) -> Json:
    """The doubted words, or their lines where the doubt is about more than some words of one."""
    words, before = note.text[doubt.start : doubt.end], note.text[: doubt.start]
    if words and "\n" not in words and before.count("\n") + 1 == doubt.line:
        return _region(note, doubt.line, doubt.start - before.rfind("\n"), words)
    return {"startLine": doubt.line, "endLine": doubt.end_line}


def _region(note: Note, line: int, column: int, words: str) -> Json:
    """Where these words stand. They may end with their line. SARIF does not count a byte order mark."""
    mark = line == 1 and note.text.startswith(BOM)
    end_line, end_column = (line + 1, 1) if words.endswith("\n") else (line, column + len(words) - mark)
    start_column = max(1, column - mark)
    return {"startLine": line, "startColumn": start_column, "endLine": end_line, "endColumn": end_column}


def _message(text: str) -> Json:
    """In SARIF's messages, braces make a placeholder and `[words](target)` a link."""
    plain = "\n".join(map(on_one_line, masked(text).split("\n")))
    return {"text": plain.replace("{", "{{").replace("}", "}}").replace("](", "] (")}
