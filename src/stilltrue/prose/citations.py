"""References to code in a note's prose, such as `queue.rs:10-20` and `queue.py::drain`."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stilltrue.cache import Cache, digest
from stilltrue.codebase.roles import CODE_SUFFIXES, is_code_file
from stilltrue.patterns import regex
from stilltrue.vault.body import prose
from stilltrue.vault.note import Note
from stilltrue.vault.readings import remembered_each
from stilltrue.vault.review_signs import CALLOUT, CALLOUT_SIGN

Lines = tuple[int, int]  # the first and the last

_OTHER = "md mdx rst txt log err out csv tsv jsonl lock env local example plist service ipynb"
_PLAIN_NAMES = "Makefile|Dockerfile|Justfile|Gemfile|Rakefile"
_PRODUCT = regex(r"(?:Node|Next|Nuxt|Vue|React|Express|Nest|Three|Chart|D3)\.js")
_FILE_END = (
    rf"(?:\.(?P<suffix>{'|'.join(map(re.escape, CODE_SUFFIXES + _OTHER.split()))})|\b(?:{_PLAIN_NAMES}))"
)
_FILE_NAME = regex(rf"(?:.|^(?!\.)){_FILE_END}\Z")

# Without CJK, which is written against a file's name with no space between.
_LETTER = r"(?:[^\W\u2e80-\U0010ffff]|[\u0300-\u036f])"
_NUMBER = r"[0-9]{1,6}+"
_RANGE = rf"L?{_NUMBER}(?:(?:[-–—~]|\.\.=?| [-–] (?=L?[0-9]++`))L?{_NUMBER})?+"  # noqa: RUF001
_NO_QUANTITY = r"(?![0-9A-Za-z_%]|[.:-][0-9])"
# After a comma and a space, a lone number that a word follows is a count: `f.rs:10, 3 times`.
_MORE = (
    rf"(?:[,/·]|, (?=L?{_NUMBER}(?:[-–—~]|[`,;)\]]| *+\||\.?(?:\r?$)|\. )))"  # noqa: RUF001
    rf"~?{_RANGE}{_NO_QUANTITY}"
)
_RANGES = rf"(?P<about>~)?(?P<ranges>{_RANGE}(?:{_MORE}){{0,30}}+)(?::{_NUMBER})?+(?![0-9A-Za-z_%]|\.[0-9])"
_IDENTIFIER = rf"(?![0-9])(?:r#)?(?:{_LETTER}|\$){{1,200}}+"
_NAME = rf"(?:<[^<>\n`]{{1,200}}+>|{_IDENTIFIER})(?:(?:::|\.|#){_IDENTIFIER}){{0,10}}+(?:\(\))?+"
_PLACE = (
    rf"(?:`?:|#(?=L)|[`\"']?,? \(?(?P<near>~|around |near )?(?:[Ll]ines? |(?=L[0-9]))){_RANGES}"
    rf"|::?(?P<name>{_NAME})(?![/\\])"
)
_MENTION = regex(
    rf"(?m)(?=[.:MDJGR])(?:{_FILE_END}(?![0-9A-Za-z_]|\.[A-Za-z]|[/\\][A-Za-z_]++[/\\])(?P<place>{_PLACE})?"
    rf"|(?<![^\s`(,/·→]):(?=~?L?[0-9])(?P<bare>))"
)
_BARE = regex(f":{_RANGES}", re.MULTILINE)
# Matched on the reversed text. Whole segments in brackets are the routes of web frameworks.
_PATH_BACKWARDS = regex(
    rf"(?:{_LETTER}|[./\\@+~$-]|(?<![^/])\][\w.]++\[(?=/)|(?<=/)\)[\w.-]++\((?=/))*+(?::[A-Za-z]\b(?<=\\..))?"
)
_LINES_BEFORE = regex(rf"\b[Ll]ines? {_RANGES} (?:of|in) `?\Z")
_WEB_ADDRESS = regex(r"\b(?:https?|ssh|git|wss?)://[^\s)>`|]*+")
_HEADING = regex(r" {0,3}(#{1,6})[ \t]")
_BARE_SIGN = regex(r":(?=~?L?[0-9])(?<![^\s`(,/·→]:)")
_PLACE_SIGN = regex(r"[:L](?:[0-9]|(?<=:)\S)")  # every citation has this, or the word "line"
_HEADING_TEXT = regex(r"#[ \t].*")
_LONGEST_PATH, _LONGEST_ENDING = 400, 16


class Citation(NamedTuple):
    line: int  # of the note
    text: str  # as written
    file: str  # as written, with `/`; empty for a bare `:10` whose file is not named in its line or heading
    ranges: tuple[Lines, ...]
    name: str | None  # instead of ranges
    start: int  # offsets into the note's text
    end: int
    approximate: bool = False
    inherited: bool = False  # a bare `:10`


def citations(note: Note, citable: str = "") -> list[Citation]:
    """In the order of the note. Frontmatter, code blocks, web addresses and our own callout have none.

    `citable` is the note's `citable_text`, if that is at hand.
    """
    if not _MENTION.search(note.text, note.block.body_start):
        return []
    found: list[Citation] = []
    headings: dict[int, str] = {}  # the file that each open level of heading is about
    offset = 0
    for number, line in enumerate((citable or citable_text(note)).split("\n"), 1):
        if heading := _HEADING.match(line):
            headings = {level: file for level, file in headings.items() if level < len(heading[1])}
        files, may_cite = [], heading or "ine" in line or _PLACE_SIGN.search(line)
        above = headings[max(headings)] if headings else ""
        for file, citation in _mentions(line, number, above) if may_cite else ():
            files.append(file)
            # With no file in reach, only a note that cites code gives `:8080` the benefit of the doubt.
            if citation and (citation.file or found):
                found.append(citation._replace(start=citation.start + offset, end=citation.end + offset))
        if heading and files:
            headings[len(heading[1])] = files[0] if len(set(files)) == 1 else ""
        offset += len(line) + 1
    return found


def citations_in(notes: Iterable[Note], cache: Cache) -> dict[str, list[Citation]]:
    """The citations of each note, by its path. They are cached."""
    by_path = {note.path: note for note in notes}
    keys = {path: digest("citations", note.data) for path, note in by_path.items()}
    rows = remembered_each(cache, keys, lambda path: [*map(tuple, citations(by_path[path]))])
    return {path: [*map(Citation._make, found)] for path, found in rows.items()}


def heirs_and_headings(text: str) -> list[int]:
    """The offsets of each bare `:10` and of each heading, if one may take its file from the other."""
    bare = [found.start() for found in _BARE_SIGN.finditer(text)]
    headings = [*_HEADING_TEXT.finditer(text)] if bare else []
    names_file = any(_MENTION.search(each[0]) for each in headings)
    return bare + [each.start() for each in headings] if names_file else []


def citable_text(note: Note) -> str:
    """The note's text at the same offsets, blanked where nothing counts as a reference."""
    text = prose(note, keep_inline_code=True)
    for pattern, sign in ((CALLOUT, CALLOUT_SIGN), (_WEB_ADDRESS, "://")):
        if sign in text:
            text = pattern.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)
    return text


def _mentions(line: str, number: int, file: str) -> Iterator[tuple[str, Citation | None]]:
    """Each file that the line names, "" for one that is no code, with the citation if it is one."""
    position = 0
    while mention := _MENTION.search(line, position):
        floor, position = position, mention.end()
        if mention["bare"] is not None:
            bare = _BARE.match(line, mention.start())
            if bare and _stands_alone(line, bare, file):
                position = bare.end()
                yield file, _citation(number, file, bare, bare.start(), position)._replace(inherited=True)
            continue
        end = mention.start("place") if mention["place"] else position
        start = _path_start(line, floor, mention.start())
        path = line[start:end].replace("\\", "/")
        if _PRODUCT.fullmatch(path) or (mention["suffix"] and line[start : mention.start()][-1:] in "/\\"):
            continue
        file = path if not mention["suffix"] or is_code_file(path) else ""
        if file and mention["place"]:
            yield file, _citation(number, file, mention, start, position)
        elif file and (before := _LINES_BEFORE.search(line, max(floor, start - 60), start)):
            yield file, _citation(number, file, before, before.start(), end)
        else:
            yield file, None


def is_file_name(name: str) -> bool:
    """`.rs` alone is a kind of file, and `Node.js` a product."""
    return bool(_FILE_NAME.search(name, max(0, len(name) - _LONGEST_ENDING))) and not _PRODUCT.fullmatch(name)


def _path_start(line: str, floor: int, end: int) -> int:
    backwards = line[max(floor, end - _LONGEST_PATH) : end][::-1]
    path = _PATH_BACKWARDS.match(backwards)
    return end - len(path[0].rstrip("-") if path else "")


def _stands_alone(line: str, bare: re.Match[str], file: str) -> bool:
    before = line[max(0, bare.start() - 2) : bare.start()]
    if re.search(r"\bports?\b[^:]*\Z", line[max(0, bare.start() - 12) : bare.start()], re.IGNORECASE):
        return False
    if before.endswith("`"):  # it must open a code span, unlike the one in `limit`:10
        return not re.match(r"[A-Za-z0-9_)]", before)
    return bool(file) and not re.match(r"[0-9][ /]", before)


def _citation(number: int, file: str, place: re.Match[str], start: int, end: int) -> Citation:
    groups = place.groupdict()
    ranges = []
    for written in re.split(r"[,/·]", groups["ranges"] or ""):
        if ends := [int(digits) for digits in re.findall(r"[0-9]+", written)]:
            ranges.append((ends[0], max(ends)))
    text = place.string[start:end].replace("`", "")
    approximate = bool(groups["about"] or groups.get("near"))
    return Citation(number, text, file, tuple(ranges), groups.get("name"), start, end, approximate)
