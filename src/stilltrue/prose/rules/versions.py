"""`version`: the note gives the version that a constant, a toolchain or the project no longer has."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.literals.bindings import bindings
from stilltrue.codebase.literals.manifests import (
    PACKAGE_FILES,
    TOOLCHAINS,
    package_names,
    package_version,
    toolchain_version,
)
from stilltrue.codebase.literals.roles import is_sample, is_source
from stilltrue.masking import may_be_credential
from stilltrue.paths import file_name
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.lapses import (
    manifests,
    own_names,
    program_key,
    step_of_present,
    steps_seen,
    whole_text,
)
from stilltrue.prose.fix_limits import fence_around
from stilltrue.prose.rewriting.markup import as_text
from stilltrue.prose.rules.asides import past_change_cue
from stilltrue.prose.rules.rule import Objection
from stilltrue.prose.text import versions
from stilltrue.prose.text.claims import line_around
from stilltrue.prose.text.headings import headings_above
from stilltrue.prose.text.mentions import Mention
from stilltrue.vault.note import Note

_MOST_FILES, _NEAR = 25, 100
_RELEASE_DAY = regex(r"(?i)\breleased? ?(?:date|on)?\W+(?:\w+ ){0,2}(?:\d+, )?20\d\d\b")
_VERSION = regex(r"(?<![\d.])\d+(?:\.\d+)+")
_OR_LATER = regex(r"(?i)[`*]*(?:\+| (?:or|and) (?:later|newer|higher|above|up)\b)")
_BETWEEN_RELEASES = regex(r"(?i)migrat|roll ?back|downgrad")
_REQUIREMENT = regex(r"(?i)\b(?:requir|prerequis|needs?\b|minimum|msrv|at least)")
_PRE_RELEASE = regex(r"\d(?:-|\.?[a-zA-Z])")
_UNREAD_MANIFEST = regex(
    r"[^/]*\.(?:gemspec|csproj|podspec)|pom\.xml|build\.gradle(?:\.kts)?|pubspec\.yaml|mix\.exs|composer\.json"
)
_CHANGELOG, _TITLE = "CHANGELOG.md", regex(r"(?m)^#.*\n")
_FORMS = {versions.CONSTANT: "constant", versions.TOOLCHAIN: "toolchain"}


class _Declared(NamedTuple):
    """A place at which the code gives a version."""

    subject: str  # as the doubt names it
    path: str
    at: Callable[[int], str]  # the version after a step, or ""


def ids(_: str, mention: Mention, __: list[Mention]) -> Iterable[str]:
    return [f"{mention.terms[0]} {mention.text}"]


def depends_on(mention: Mention) -> Iterable[str]:
    source, *names = mention.terms
    if source == versions.CONSTANT:
        return names
    return map(file_name, TOOLCHAINS[names[0]] if source == versions.TOOLCHAIN else PACKAGE_FILES)


def check(context: NoteContext, code: WordIndex, mention: Mention) -> Iterator[Objection]:
    window, text = context.window(code, mention), context.note.text
    if mention.terms[0] not in _FORMS and mention.text in file_name(context.note.path):
        return  # the note is about that release
    sentence = text[slice(*mention.sentence)]
    places = [*_places(code, mention, window.first, context.home.folder if code.holds_vault else "")]
    if any(_fits(mention, place.at(code.tip)) for place in places):
        return
    for subject, path, at in places:
        now = at(code.tip)
        if now and any(_fits(mention, at(step)) for step in steps_seen(code, path, window)):
            new = _as_precise(now, mention)
            if new not in sentence:  # else it lists several, or tells of the change
                yield Objection(
                    mention,
                    f"{mention.terms[0]} {mention.text}",
                    f"{subject} is now {new}, not {mention.text}",
                    path,
                    step_of_present(code, path, window.first, at),
                    # An example has needs of its own.
                    is_weak=mention.terms[0] == versions.TOOLCHAIN and is_sample(f"{context.home.folder}/"),
                    state=new,
                    rewrites=()
                    if _says_more(context.note, mention)
                    or _may_be_chosen(context.note, mention, now)
                    or _is_tied_to_its_release(context.note, mention, now)
                    or _is_unreleased(code, mention, new)
                    else as_text(text, [(mention.start, mention.end, new)]),
                    excuse=cue.reason if (cue := past_change_cue(sentence)) else "",
                    form=_FORMS.get(mention.terms[0], "release"),
                )
            return


def _is_unreleased(code: WordIndex, mention: Mention, new: str) -> bool:
    """Whether the changelog has the note's release and not yet the new one, which nobody can install."""
    if mention.terms[0] in _FORMS:
        return False
    titles = "".join(_TITLE.findall(whole_text(code, _CHANGELOG, code.tip)))
    had, has = (re.search(rf"(?<![\d.]){re.escape(each)}(?!\d)", titles) for each in (mention.text, new))
    return bool(had and not has)


def _says_more(note: Note, mention: Mention) -> bool:
    """Whether a "current version" is sample output, or comes with that release's title or day."""
    if mention.terms[0] != versions.CURRENT:
        return False
    start, end = line_around(note.text, mention.start)
    rest = note.text[mention.end : min(end, mention.sentence[1])]
    is_dated = _RELEASE_DAY.search(note.text, max(0, start - _NEAR), end + _NEAR)
    return bool(re.search(r"[^\W_]", rest) or is_dated or fence_around(note, mention.start))


def _may_be_chosen(note: Note, mention: Mention, now: str) -> bool:
    """Whether the note may have its own reason for the version, or needs more than another number.

    A release that is a lower bound is the one that brought something, and a download may get a new name.
    A toolchain may be newer than is needed, and outside a list of requirements it mostly dates a feature.
    """
    if mention.terms[0] != versions.TOOLCHAIN:
        if any(map(_BETWEEN_RELEASES.search, headings_above(note, mention.start))):
            return True
        return (
            bool(_OR_LATER.match(note.text, mention.end))
            or "/download/" in note.text[line_around(note.text, mention.start)[0] : mention.start]
        )
    said, needed = ([*map(int, re.findall(r"\d+", each))] for each in (mention.text, now))
    start, end = line_around(note.text, mention.start)
    line, heading = note.text[start:end], "".join(headings_above(note, mention.start)[:1])
    is_requirement = _REQUIREMENT.search(f"{heading} {note.text[max(0, start - _NEAR) : end]}")
    return needed < said or not is_requirement or len(_VERSION.findall(line)) > 1 or line.startswith("#")


def _is_tied_to_its_release(note: Note, mention: Mention, now: str) -> bool:
    """Whether a version that would stay stands near it, or the project is at or from a pre-release."""
    text, (start, end) = note.text, line_around(note.text, mention.start)
    near = [text[start : mention.start], text[mention.end : end]]
    if mention.terms[0] in _FORMS:
        return mention.text in _VERSION.findall(" ".join(near))
    # A fence gives the versions of other packages too, so across its edge only the same one counts.
    first, last = fence_around(note, mention.start) or (start, end)
    before, after = text[mention.passage[0] : first], text[last : mention.passage[1]]
    if first == start:
        near += [before, re.split("```|~~~", after)[0]]
    return bool(
        _VERSION.search(" ".join(near))
        or mention.text in _VERSION.findall(" ".join([before, after, *headings_above(note, mention.start)]))
        or _PRE_RELEASE.search(f"{mention.text} {now}")
    )


def _fits(mention: Mention, version: str) -> bool:
    """Whether the note is true of that version. "1.70" is true of 1.70.2, and "1.70.0" of 1.70."""
    written, parts = mention.text.split("."), [*version.removeprefix("v").split("."), "0", "0"]
    if mention.terms[0] == versions.DEPENDED_ON:  # which takes any release that is compatible
        written = written[: 2 if written[0] == "0" else 1]
    if (
        len(written) > 2
        and mention.terms[0] != versions.TOOLCHAIN
        and mention.terms[0] != versions.DEPENDED_ON
    ):
        return mention.text == version.removeprefix("v")
    return bool(version) and written == parts[: len(written)]


def _as_precise(version: str, mention: Mention) -> str:
    """The version with as many parts as the note gives."""
    version, count = version.removeprefix("v"), mention.text.count(".") + 1
    return ".".join(version.split(".")[:count]) if count < 3 else version


def _places(code: WordIndex, mention: Mention, since: int, folder: str) -> Iterator[_Declared]:
    """`folder` is the note's. A note within a package is about that package's toolchain."""
    source, *names = mention.terms
    if source == versions.CONSTANT:
        for name in (name for name in names if code.has_departed(name, since)):
            if not may_be_credential(name, mention.text):
                for path in [*filter(is_source, code.holders_today(name))][:_MOST_FILES]:
                    yield _Declared(f"`{name}`", path, partial(_constant, code, name, path))
    elif source == versions.TOOLCHAIN:
        found = [
            _Declared(f"{names[0].title()} in `{path}`", path, partial(_toolchain, code, names[0], path))
            for path in manifests(code, *TOOLCHAINS[names[0]])
        ]
        own = [
            each
            for each in found
            if "/" in each.path and f"{folder}/".startswith(each.path.rpartition("/")[0] + "/")
        ]
        yield from own or [each for each in found if "/" not in each.path and each.at(code.tip)] or found
    else:
        keys = {*map(program_key, names)} - {""}
        for path in code.remember(("packages", source, *keys), partial(_packages, code, source, keys)):
            if "/" in path or not _holds_another_package(code, folder):
                yield _Declared(f"the version in `{path}`", path, partial(_package, code, path))


def _holds_another_package(code: WordIndex, folder: str) -> bool:
    """Whether a subfolder has the manifest of a package whose version we do not read, such as a gem."""
    files = code.files_of(folder) if folder else ()
    return any(_UNREAD_MANIFEST.fullmatch(path, len(folder) + 1) for path in files)


def _packages(code: WordIndex, source: str, names: set[str]) -> list[str]:
    """The manifests of the package that is named. Those at the root speak for the whole project."""
    paths = manifests(code, *PACKAGE_FILES)
    paths = [path for path in paths if _package(code, path, code.tip)]
    named = [
        path
        for path in paths
        if not names.isdisjoint(map(program_key, package_names(path, whole_text(code, path, code.tip))))
    ]
    is_ours = names & own_names(code) or (not names and source in (versions.ASSIGNED, versions.CURRENT))
    return named or [path for path in paths if is_ours and "/" not in path]


def _package(code: WordIndex, path: str, step: int) -> str:
    return package_version(path, whole_text(code, path, step))


def _toolchain(code: WordIndex, toolchain: str, path: str, step: int) -> str:
    return toolchain_version(toolchain, path, whole_text(code, path, step))


def _constant(code: WordIndex, name: str, path: str, step: int) -> str:
    code.files_read.add(path)
    values = [str(each) for each in bindings(name, code.extract(path, name, step))]
    return values[0] if len(values) == 1 and values[0].removeprefix("v")[:1].isdigit() else ""
