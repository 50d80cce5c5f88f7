"""Note templates, in the syntax of Obsidian's Templates plugin: the vault's own, else those that ship."""

import re
from datetime import datetime
from typing import Any

from stilltrue.changes.plan import edit_properties
from stilltrue.errors import StilltrueError
from stilltrue.paths import folded
from stilltrue.patterns import regex
from stilltrue.shipped import shipped_folder
from stilltrue.vault.anchors import read_anchors
from stilltrue.vault.frontmatter.block import BOM, find_block
from stilltrue.vault.frontmatter.splice import REMOVE, Edits
from stilltrue.vault.frontmatter.yaml_text import inline
from stilltrue.vault.note import TYPES, Note, parse_note, plain_key
from stilltrue.vault.vault import Vault

_VARIABLE = regex(r"\{\{\s*(title|date|time)\s*(?::([^{}\n]*))?\}\}", re.IGNORECASE)
_VALUE = regex(r"^([ \t]*+(?:- |[\w -]++: )[ \t]*+)([\"']?)((?>.*?\{\{).*?)\2(?=\s*$|\s+#)", re.MULTILINE)
# A whole value only: `{{name}}/src` is a path in the repo of a project generator.
_BLANK = r"(?:\{\{[^{}\n]*+\}\}|<%.*%>)"
_BLANK_PROPERTY = regex(rf"""[:-][ \t]++["']?{_BLANK}["']?[ \t]*+\r?$""", re.MULTILINE)
_BLANK_TITLE = regex(rf"#+ {_BLANK}")
# What tools such as Basic Memory, Dendron and Obsidian's Linter write into every file, about that file.
_ABOUT_THE_FILE = regex(
    r"permalink|slug|(?:note_?|zettel_?|u|uu|gu|ul)?id|linter_yaml_title_alias|verified|lastmod|[cm]time|date|"
    r"(?:date_?|last_?)?(?:created|creation|modified|modification|updated)(?:_?(?:at|on|date|time))?"
)
_MOMENT_TOKENS = {
    "YYYY": "%Y",
    "YY": "%y",
    "MMMM": "%B",
    "MMM": "%b",
    "MM": "%m",
    "M": "%-m",
    "DD": "%d",
    "D": "%-d",
    "dddd": "%A",
    "ddd": "%a",
    "GGGG": "%G",
    "WW": "%V",
    "HH": "%H",
    "H": "%-H",
    "hh": "%I",
    "h": "%-I",
    "mm": "%M",
    "ss": "%S",
    "A": "%p",
}
_MOMENT = regex(r"\[([^\[\]]*+)\]|" + "|".join(_MOMENT_TOKENS))


def template_folder(vault: Vault) -> str:
    """Obsidian's setting, else a folder of templates that the vault has, else `Templates`."""
    present = (path.partition("/")[0] for path in vault.note_paths if vault.is_template(path))
    return next(iter(vault.template_folders), None) or next(present, "Templates")


def is_unfilled(note: Note) -> bool:
    """A template by its look, for a machine that lacks the setting that names its folder."""
    text, block = note.text, note.block
    if "{{" not in text and "<%" not in text:
        return False
    has_blanks = _BLANK_PROPERTY.search(text, 0, block.end) or _BLANK_TITLE.match(note.body.lstrip())
    return bool(has_blanks) and not any(anchor.pin for anchor in read_anchors(note))


def template_name(note_type: str) -> str:
    # A file named `architecture.md` or `index.md` could capture the links to the user's note of that name.
    return f"{note_type} template.md"


def shipped_template(note_type: str) -> bytes:
    if note_type not in TYPES:  # one of the user's own
        return b'---\ntitle: "{{title}}"\n---\n'
    return (shipped_folder("templates") / f"{note_type}.md").read_bytes()


def own_template(vault: Vault, note_type: str) -> Note | None:
    """The vault's template for this type. Templater's scripts run only in the app, so they do not count."""
    for name in (template_name(note_type), f"{note_type}.md"):
        for path in vault.note_paths:
            if folded(path).endswith(f"/{name}") and vault.is_template(path):
                note = vault.note(path)
                if "<%" not in note.text:
                    return note
    return None


def fill_template(vault: Vault, note_type: str, title: str, now: datetime) -> Note:
    """The template with its variables filled in, less its own identity and dates.

    Its path is the template's, for messages.
    """
    template = own_template(vault, note_type) or parse_note(f"{note_type}.md", shipped_template(note_type))
    # Before it is filled in, a bare `{{date}}` may well be invalid YAML.
    if template.problem and template.text.encode() != (template.data or None):
        raise StilltrueError(f"{template.problem}.")
    note = _filled(vault, template, title, now)
    if note.problem:
        return note
    other = _filled(vault, template, f"{title} 2", datetime(1999, 1, 1, tzinfo=now.tzinfo))
    edits = _without_identity(note, other)
    return parse_note(note.path, edit_properties(note, edits).new) if edits else note


def _without_identity(note: Note, other: Note) -> Edits:
    """Edits that remove what describes the template's own file.

    `other` is filled in with another title and time, so a value that the two share came from no variable.
    """
    edits: dict[tuple[str | int, ...], Any] = {}
    for key, value in note.properties.items():
        if value and value == other.properties.get(key) and _ABOUT_THE_FILE.fullmatch(plain_key(key)):
            edits[key,] = REMOVE
    if own := [alias for alias in other.aliases if folded(alias) == folded(note.name)]:
        edits[note.key("aliases"),] = [alias for alias in note.aliases if alias not in own] or REMOVE
    return edits


def _filled(vault: Vault, template: Note, title: str, now: datetime) -> Note:
    settings = vault.obsidian_settings("templates.json")
    body_formats = {"date": settings.get("dateFormat"), "time": settings.get("timeFormat")}

    def filled(text: str, formats: dict[str, object]) -> str:
        return _VARIABLE.sub(lambda variable: _value(variable, title, now, formats), text)

    def filled_property(line: re.Match[str]) -> str:
        if not line[2] and line[3].startswith("["):
            return filled(line[0], {})
        return line[1] + inline(filled(line[3], {})) if _VARIABLE.search(line[3]) else line[0]

    text = template.text.removeprefix(BOM)
    body_start = find_block(text).body_start
    text = _VALUE.sub(filled_property, text[:body_start]) + filled(text[body_start:], body_formats)
    return parse_note(template.path, text.encode())


def _value(variable: re.Match[str], title: str, now: datetime, formats: dict[str, object]) -> str:
    name = variable[1].lower()
    if name == "title":
        return title
    pattern = str(variable[2] or formats.get(name) or ("YYYY-MM-DD" if name == "date" else "HH:mm")).strip()
    return _MOMENT.sub(
        lambda token: now.strftime(_MOMENT_TOKENS[token[0]]) if token[1] is None else token[1], pattern
    )
