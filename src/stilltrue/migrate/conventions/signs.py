"""What a note's tags, path and opening lines show of its project, type, status and dates."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from stilltrue.migrate.tag_edits import on_lines_of_tags
from stilltrue.migrate.tags import STATUS_TAGS
from stilltrue.note_history.days import GitDates
from stilltrue.paths import folded
from stilltrue.patterns import regex
from stilltrue.prose.cues.openings import RETIRED_BANNER
from stilltrue.prose.cues.records import FINISHED_STATUS
from stilltrue.prose.text.opening import opening_lines
from stilltrue.vault.dates import read_date
from stilltrue.vault.links.outgoing import note_links
from stilltrue.vault.note import Note, is_project_tag, known_statuses, known_types
from stilltrue.vault.project_tags import ProjectTags, is_bare
from stilltrue.vault.projects import Projects, project_key
from stilltrue.vault.review_signs import without_quotes
from stilltrue.vault.tags import body_tags
from stilltrue.vault.vault import Vault

TAG, FOLDER, NAME, OPENING, PROPERTY, GIT = "tag", "folder", "name", "opening", "property", "git"

_TYPES = {"adr": "decision", "decision record": "decision", "playbook": "runbook", "moc": "index"}
_TOPICS = ("architecture", "debugging", "index")  # as a bare tag, each may be what the note is about
# Folders of these names collect much else, in their subfolders and under titles that name another kind.
_CATCH_ALLS = ("architecture", "reference")
_OTHER_KIND = regex(
    r"\b(?:guides?|guidelines|how[ -]?to|tutorial|set-?up|install\w*|onboarding|quick[ -]?start|checklist"
    r"|troubleshooting|faq|roadmap|brainstorm|requirements|analysis|summary|review)\b"
)
_STATUSES = {tag.removeprefix("status/"): status for tag, status in STATUS_TAGS.items()} | {
    "proposed": "draft",
    "accepted": "active",
    "adopted": "active",
    "historical": "archived",
}
_STATUS_FOLDERS = ("draft", "archive", "archived", "deprecated", "obsolete", "superseded")
_DATE_KEYS = {
    "date": ("date", "created", "date created", "created at", "created on", "creation date", "written"),
    "updated": ("updated", "last updated", "updated at", "modified", "last modified", "date modified"),
}

_FIELD = regex(r"[^\w#]*+(?P<key>[a-z][a-z -]{0,20}?) *(?:::?|\|)\W*+(?P<value>.*)")
_BETWEEN_FIELDS = regex(r" [·•|] (?=[a-z][a-z -]{0,20}:)")
_ABOUT_THE_NOTE = regex(r"#+\W*(?:status|metadata|document (?:info|information|control))\W*")
# `Accepted (2025-01-02)` and `Draft v2` give a status, and `Active development` does not.
_AFTER_A_STATUS = regex(r"\s*(?:$|[^\w\s-]|- |v?\d|(?:by|on|as of|since|in favou?r)\b)")
_IN_PART = regex(r"\bpart(?:s|ly|ial|ially)?\b|→|->|\||\?")
_TYPED_TITLE = regex(
    r"(?P<numbered>adr)[ _-]?\d.*|(?P<first>adr|decision|runbook|playbook)(?::| [-\u2013\u2014] ).+"
    r"|(?:.+[ _-])?(?P<last>runbook)"
)
_INDEX_NAME = regex(r"_?index|readme|topics|(?:.+[ _-])?moc|moc[ _-].+|map of contents?")
_NO_MEMBER = regex(r"(?:.*[ _-])?(?:index|toc|template|moc)|topics")  # it stands beside its folder's notes
_DAY_IN_A_NAME = regex(r"(?<!\d)20\d\d-\d\d-\d\d(?!\d)")
_LONGEST_DATE = 4  # in words


class Sign(NamedTuple):
    value: str
    source: str


class Signs:
    """Each method gives the signs of the strongest source that has any. They may disagree."""

    def __init__(self, vault: Vault, projects_in: str | None) -> None:
        notes = vault.managed_notes()
        self.project_tags, self._projects = ProjectTags(notes, projects_in), Projects(notes)
        self._types = _TYPES | {name: name for name in known_types(vault.config)}
        self._statuses = _STATUSES | {name: name for name in known_statuses(vault.config)}
        self._today = vault.today

    def of(self, note: Note, git: GitDates) -> dict[str, list[Sign]]:
        tags = [*note.tags, *(tag.name for tag in on_lines_of_tags(note.text, body_tags(note)))]
        lines = _lines_about(note)
        fields = list(_fields(lines))
        project = self._project(note, tags, fields)
        # A project may well be named `archive` or `reference`.
        names = {project_key(sign.value) for sign in project}
        folders = [_plain(each) for each in note.path.split("/")[-2::-1] if project_key(each) not in names]
        return {
            "project": project,
            "status": self._status(tags, fields, lines, folders),
            "type": self._type(note, tags, fields, lines, folders),
            "date": self._date(note, fields, git),
            "updated": self._updated(note, fields, git),
        }

    def _project(self, note: Note, tags: list[str], fields: list[tuple[str, str]]) -> list[Sign]:
        # A bare tag, such as `api`, may be a topic.
        prefixed = [tag for tag in tags if is_project_tag(tag) or not is_bare(tag)]
        tagged = [tag if is_project_tag(tag) else self.project_tags.meant_by(tag) or "" for tag in prefixed]
        stated = [self._projects.named(value.strip("[]` ")) for key, value in fields if key == "project"]
        return (
            [self._project_sign(tag, TAG) for tag in tagged if tag.partition("/")[2]]
            or [Sign(name, OPENING) for name in stated if name]
            or [self._project_sign(tag, FOLDER) for tag in [self.project_tags.of(note)] if tag]
        )

    def _project_sign(self, tag: str, source: str) -> Sign:
        name = tag.partition("/")[2]
        return Sign(self._projects.named(name) or name, source)

    def _status(
        self, tags: list[str], fields: list[tuple[str, str]], lines: list[str], folders: list[str]
    ) -> list[Sign]:
        words = [(tag[len("status/") :], TAG) for tag in map(folded, tags) if tag.startswith("status/")]
        # A banner is put above a status that nobody updates.
        banners = (RETIRED_BANNER.pattern.match(line) for line in lines if not _IN_PART.search(line))
        said = [word for banner in banners if banner for word in re.findall(r"[a-z]+", banner[0])]
        said = said or [word for key, value in fields if key == "status" for word in self._said(value)]
        words += [(word, OPENING) for word in said]
        words += [(word, FOLDER) for each in folders for word in _forms(each) if word in _STATUS_FOLDERS]
        signs = [Sign(self._statuses[word], source) for word, source in words if word in self._statuses]
        if any(map(FINISHED_STATUS.pattern.fullmatch, folders)):  # the work has outrun its draft
            signs = [sign for sign in signs if sign.value != "draft"]
        # `superseded` and `deprecated` say why a note lies in the archive.
        is_explained = any(sign.value in ("superseded", "deprecated") for sign in signs)
        return [sign for sign in signs if not (is_explained and sign.value == "archived")]

    def _said(self, value: str) -> list[str]:
        """The status with which a field's value starts, and each that it goes on to name."""
        starts = (word for word in self._statuses if value.startswith(word))
        first = [word for word in starts if _AFTER_A_STATUS.match(value, len(word))]
        if not first or _IN_PART.search(re.sub(r"\[\[.*?\]\]", "", value)):
            return []
        return first + [word for word in ("superseded", "deprecated") if word in value]

    def _type(
        self, note: Note, tags: list[str], fields: list[tuple[str, str]], lines: list[str], folders: list[str]
    ) -> list[Sign]:
        tags = list(map(folded, tags))
        stated = [(tag[len("type/") :], TAG) for tag in tags if tag.startswith("type/")]
        stated += [(value, OPENING) for key, value in fields if key in ("type", "document type", "doc type")]
        if stated := [(word, source) for word, source in stated if word != "note"]:
            # A type that the conventions lack still says that the note is of no other.
            return [Sign(kind, source) for word, source in stated if (kind := self._type_named(word))]
        title = lines[0].lstrip("# ") if lines and lines[0].startswith("# ") else ""
        name = folded(note.name)
        if _INDEX_NAME.fullmatch(name) and _is_mostly_links(note):
            return [Sign("index", NAME)]
        if _NO_MEMBER.fullmatch(name):
            return []
        titled = [(_TYPED_TITLE.fullmatch(text), source) for text, source in ((title, OPENING), (name, NAME))]
        own = [Sign(self._types[found[found.lastindex or 0]], source) for found, source in titled if found]
        own += [Sign(self._types[tag], TAG) for tag in tags if tag in self._types and tag not in _TOPICS]
        return own or self._filed_type(folders, f"{name} {title}")

    def _filed_type(self, folders: list[str], names: str) -> list[Sign]:
        """That of the nearest folder that names a type."""
        for depth, kind in enumerate(map(self._type_named, folders)):
            if kind in _CATCH_ALLS and (depth or _OTHER_KIND.search(names.replace("_", " "))):
                return []
            if kind and kind != "index":
                return [Sign(kind, FOLDER)]
        return []

    def _type_named(self, word: str) -> str | None:
        return next((self._types[form] for form in _forms(word) if form in self._types), None)

    def _date(self, note: Note, fields: list[tuple[str, str]], git: GitDates) -> list[Sign]:
        named = self._days(_DAY_IN_A_NAME.findall(note.name), NAME)
        is_older = any(sign.value < str(git.created) for sign in self._stated("updated", note, fields, []))
        return self._stated("date", note, fields, named) or _by_git(None if is_older else git.created)

    def _updated(self, note: Note, fields: list[tuple[str, str]], git: GitDates) -> list[Sign]:
        """A line that says when the note was updated is often forgotten, so a later edit outranks it."""
        stated = self._stated("updated", note, fields, [])
        edited = _by_git(git.updated) if git.updated != git.created else []
        return sorted([*stated, *edited], key=lambda sign: sign.value)[-1:] or _by_git(git.updated)

    def _stated(self, name: str, note: Note, fields: list[tuple[str, str]], more: list[Sign]) -> list[Sign]:
        keys = _DATE_KEYS[name]
        own = self._days([note.word(key.replace(" ", "_")) for key in keys], PROPERTY)
        values = [value for key, value in fields if key.replace("-", " ") in keys]
        return own or [*self._days(values, OPENING), *more]

    def _days(self, texts: list[str], source: str) -> list[Sign]:
        days = filter(None, map(_leading_day, filter(None, texts)))
        return [Sign(day.isoformat(), source) for day in days if day <= self._today]


def _by_git(day: date | None) -> list[Sign]:
    return [Sign(day.isoformat(), GIT)] if day else []


def _lines_about(note: Note) -> list[str]:
    """The opening lines that are about the whole note: under a subheading, a status is that of a part."""
    lines = [line[:300] for line in opening_lines(note)]
    headings = (place for place, line in enumerate(lines) if place and re.match(r"#{2,} ", line))
    return lines[: next((at for at in headings if not _ABOUT_THE_NOTE.fullmatch(lines[at])), None)]


def _fields(lines: list[str]) -> Iterator[tuple[str, str]]:
    """Each `key: value`, also as a row of a table or one of several in a line, and an ADR's `## Status`."""
    for line, following in pairwise([*lines, ""]):
        if line.strip("#: ") == "status" and line.startswith("#") and not _FIELD.match(following):
            yield "status", re.sub(r"^\W+", "", following)
        for part in _BETWEEN_FIELDS.split(line):
            if found := _FIELD.match(part):
                yield found["key"], found["value"].strip("|` ")


def _plain(folder: str) -> str:
    """`decision records` for `03_Decision-Records`."""
    return re.sub(r"[\W_]+", " ", folded(folder)).lstrip("0123456789 ").strip()


def _forms(word: str) -> tuple[str, str]:
    return word, word.removesuffix("s")


def _leading_day(text: str) -> date | None:
    words = text.split(maxsplit=_LONGEST_DATE)
    for length in range(1, _LONGEST_DATE + 1):
        with suppress(ValueError):
            return read_date(" ".join(words[:length]).strip(".,;()[]`"))
    return None


def _is_mostly_links(note: Note) -> bool:
    """A site's `index.md` is as often a page like any other."""
    lines = [line for line in without_quotes(note.body).split("\n") if line.strip() and line[0] != "#"]
    linking = {link.line for link in note_links(note) if not link.key and link.target}
    return bool(lines) and 2 * len(linking) >= len(lines)
