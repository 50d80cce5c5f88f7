"""What a note says of code: its code spans, paths, links to files and fences."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

from stilltrue.cache import Cache, digest
from stilltrue.patterns import regex
from stilltrue.prose.citations import Lines, citable_text, citations, is_file_name
from stilltrue.prose.text import loose
from stilltrue.prose.text.claims import ClaimForm, NoteParts
from stilltrue.prose.text.commands import commands_in, is_anothers_command
from stilltrue.prose.text.loose import Style
from stilltrue.prose.text.passages import Passages
from stilltrue.prose.text.spans import fence_words, is_path, name_in, paths_in, telling_words
from stilltrue.prose.text.web_links import WebLinks, repos_in
from stilltrue.vault.markdown import blocks
from stilltrue.vault.markdown.blocks import Stretch
from stilltrue.vault.markdown.inline import inline_spans
from stilltrue.vault.note import Note
from stilltrue.vault.readings import remembered_each
from stilltrue.vault.review_signs import CALLOUT, CALLOUT_SIGN

_LONGEST_SPAN, _LONGEST_FENCE = 400, 20_000
_FENCE_LANGUAGE = regex(r"[^`~]*[`~]+[ \t]*([\w+-]*)")
_NO_CODE = loose.SHELLS | {
    "mermaid",
    "text",
    "txt",
    "diff",
    "markdown",
    "md",
    "dataview",
    "log",
    "base",
    "query",
}

_SPAN_OR_COMMENT = regex(r"`[^`\n]*`|(%%.*?%%)", re.DOTALL)
# Unlike the stars of a glob, these come in pairs around some words. The bound keeps the time linear.
_EMPHASIS = regex(
    r"(?=[*_])(?<![\w/*])"
    r"(?:(\*{1,3})(?![\s/*]|\.\w+\b(?!/))[^*\n]+(?<![\s/])\1|(__?)[^\s_]\S{0,400}?\2)(?![\w/*])"
)
_UNFENCED_CODE = regex(r"(?: {4}|\t)(?![ \t]*~~~)|<pre\b")
_REPO_PREFIX = regex(r"[\w.-]+:(?=[\w.-]+/)")


class Mention(NamedTuple):
    form: Literal["span", "path", "link", "fence", "word", "number", "note"] | ClaimForm
    text: str  # without backticks; of a fence, its code
    start: int  # offsets into the note's text
    end: int
    line: int
    end_line: int
    sentence: Stretch
    passage: Stretch
    words: tuple[str, ...] = ()  # those that are telling enough to be looked for in code
    name: str = ""  # of the symbol that it may be, as in `Queue::drain`
    file: str = ""  # the path that it may be, with `/`
    ranges: tuple[Lines, ...] = ()
    repo: str = ""  # that of a web address, or of `repo:path`
    address: str = ""  # `owner/name`, where it is part of a link into a repo
    style: Style = ""
    is_called: bool = False  # in an example
    terms: tuple[str, ...] = ()  # what its reader found in a version, a command, a list or a count

    @property
    def is_loose(self) -> bool:
        """Whether nothing marks it as one piece of code, so that only some rules read it."""
        return self.style not in ("", "container") or bool(self.terms)


def read_mentions(notes: list[Note], cache: Cache, with_loose: bool = False) -> dict[str, list[Mention]]:
    """The mentions of each note, by its path, in the order of its text."""
    by_path = {note.path: note for note in notes}
    keys = {note.path: digest("mentions", note.data, "loose" * with_loose) for note in notes}
    rows = remembered_each(
        cache,
        keys,
        lambda path: [(*each,) for each in _mentions(by_path[path], with_loose)],
        least_share=None,
    )
    return {path: [*map(Mention._make, found)] for path, found in rows.items()}


def _mentions(note: Note, with_loose: bool) -> list[Mention]:
    from stilltrue.prose.text.containers import with_containers_open

    if has_lone_crs(note):
        return []
    reader = _Reader(note)
    found = reader.mentions()
    if (opened := with_containers_open(note.text, note.block.body_start)) != note.text:
        reader = _Reader(note._replace(text=opened))
        taken = _Taken(len(opened), ((each.start, each.end) for each in found if each.form != "fence"))
        fences = {each.start for each in found}
        new = (each for each in reader.mentions() if each.start not in fences)
        found += [each._replace(style="container") for each in new if taken.is_free(each.start, each.end)]
    if with_loose:
        found += [*reader.loose_mentions(found)]
    return sorted(found, key=lambda mention: mention.start)


def has_lone_crs(note: Note) -> bool:
    """Git sees one long line in such a note, so its sentences can be neither told apart nor dated."""
    return "\r" in note.text and note.body.count("\r") > 2 * note.body.count("\n")


def _without_signs(emphasis: re.Match[str]) -> str:
    width = len(emphasis[1] or emphasis[2])
    return emphasis[0][width:-width].center(len(emphasis[0]))


class _Reader:
    def __init__(self, note: Note) -> None:
        from stilltrue.prose.text.forge_links import forge_links

        self.note, self.text, self.prose = note, note.text, citable_text(note)
        self.plain = _EMPHASIS.sub(_without_signs, self.prose)
        ours = CALLOUT.search(self.text) if CALLOUT_SIGN in self.text else None
        self.callout = range(*ours.span()) if ours else range(0)
        fences = blocks.fences(self.text, note.block.body_start)
        self.fences = [fence for fence in fences if fence[0] not in self.callout]
        self.passages = Passages(self.prose, self.fences)
        self.links = WebLinks(self.text)
        self._forge_links = [*forge_links(self.text, note.block.body_start)]
        self.line_ends = [found.start() for found in re.finditer("\n", self.text)]

    def mentions(self) -> list[Mention]:
        """Where two readings overlap, the earlier of these wins."""
        taken = _Taken(len(self.text), self._unclaimed())
        found = list(self._fences())
        for mention in (*self._citations(), *self._inline(), *self._paths(self.plain, 0, len(self.text))):
            if mention.start not in self.callout and taken.is_free(mention.start, mention.end):
                taken.take(mention.start, mention.end)
                found.append(mention)
        return found

    def _unclaimed(self) -> Iterator[Stretch]:
        """The comments, and the links to a tag or a commit. They say nothing of today's code."""
        comments = _SPAN_OR_COMMENT.finditer(self.prose) if "%%" in self.prose else ()
        yield from (found.span() for found in comments if found[1])
        yield from ((link.start, link.end) for link in self.links.all if link.is_pinned)

    def _mention(self, form: Any, start: int, end: int, **fields: Any) -> Mention:
        lines = bisect_left(self.line_ends, start) + 1, bisect_left(self.line_ends, end - 1) + 1
        around = self.passages.sentence(start), self.passages.around(start)
        may_have_repo = fields.get("file") and self.text[start - 1 : start] == ":"
        if may_have_repo and (prefix := re.search(r"([\w.-]+):\Z", self.text[max(0, start - 80) : start])):
            fields.setdefault("repo", prefix[1])
        if (link := self.links.around(start)) and (linked := repos_in(link.url)):
            fields.setdefault("address", linked[0])
        text = fields.pop("text", self.text[start:end])
        return Mention(form, text, start, end, *lines, *around, **fields)

    def _citations(self) -> Iterator[Mention]:
        for cited in citations(self.note, self.prose):
            if cited.file:
                name = (cited.name or "").removesuffix("()")
                place = {"file": cited.file, "ranges": cited.ranges, "name": name}
                words = telling_words(cited.name or "", name)
                yield self._mention("path", cited.start, cited.end, text=cited.text, words=words, **place)

    def _inline(self) -> Iterator[Mention]:
        text, start = self.text, self.note.block.body_start
        for kind, first, last in inline_spans(text, start):
            if kind == "code" and last - first <= _LONGEST_SPAN:
                code = text[first:last].strip("`").strip()
                first = text.find(code, first)
                # The words of a link need not be a path that exists: its destination is what counts.
                if code and not (is_path(code) and text.startswith("](", last)):
                    yield from self._span(code, first, first + len(code))
            elif kind == "markdown" and not re.match(r"[a-z]+:|#", text[first:last]):
                target = text[first:last].partition("#")[0]
                file = unquote(target if target.startswith((".", "/")) else f"./{target}")
                yield self._mention("link", first, first + len(target), file=file)
        for link in self._forge_links:
            if link.is_usual and not self._fence_around(link.start):
                yield self._mention("link", *link[:2], file=link.file, repo=link.repo, address=link.address)

    def _fence_around(self, offset: int) -> Stretch | None:
        return blocks.stretch_around(self.fences, offset)

    @cached_property
    def _unfenced_code(self) -> list[Stretch]:
        """The code that is indented, or in `<pre>`."""
        found = blocks.opaque_blocks(self.text, self.note.block.body_start)
        return [
            each
            for each in found
            if _UNFENCED_CODE.match(self.text, *each) and self.text.find("`", *each) < 0
        ]

    def _span(self, code: str, start: int, end: int) -> Iterator[Mention]:
        if is_path(code):
            yield self._mention("path", start, end, file=code.replace("\\", "/"))
        elif (repo := _REPO_PREFIX.match(code)) and is_file_name(code) and is_path(code[repo.end() :]):
            yield self._mention("path", start + repo.end(), end, file=code[repo.end() :])
        elif "/" in code and (paths := [*self._paths(self.text, start, end)]):
            yield from paths
        else:
            name = name_in(code)
            words = telling_words(code, name)
            if "--" in code and is_anothers_command(code):
                words = tuple(word for word in words if not word.startswith("--"))
            yield self._mention("span", start, end, name=name, words=words)

    def _paths(self, text: str, start: int, end: int) -> Iterator[Mention]:
        for found in paths_in(text, start, end):
            if text[found.start() - 2 : found.start()] not in ("[[", "]("):
                yield self._mention("path", *found.span(), file=found[0])

    def _language(self, fence: Stretch) -> str:
        opening = self.text[fence[0] : self.text.find("\n", fence[0])]
        return found[1].lower() if (found := _FENCE_LANGUAGE.match(opening)) else ""

    def _line(self, offset: int) -> Stretch:
        return self.text.rfind("\n", 0, offset) + 1, self.text.find("\n", offset)

    def _fences(self) -> Iterator[Mention]:
        for start, end in self.fences:
            opening, *lines, _ = self.text[start:end].rstrip().split("\n")
            language = self._language((start, end))
            if language in loose.SHELLS:
                for path in self._paths(self.text, start, end):
                    yield path._replace(sentence=self._line(path.start))
            elif language not in _NO_CODE and end - start <= _LONGEST_FENCE:
                quote = re.match(r"[ \t>]*", opening)
                code = "\n".join(line.removeprefix(quote[0] if quote else "").rstrip() for line in lines)
                yield self._mention("fence", start, end, text=code, words=fence_words(code))

    def loose_mentions(self, strict: list[Mention]) -> Iterator[Mention]:
        """Those that stand outside the others, and the few that read a part of one in another way."""
        from stilltrue.prose.text.lists import counts_in, lists_in
        from stilltrue.prose.text.versions import versions_in

        taken = _Taken(len(self.text), self._unclaimed())
        taken.take(self.callout.start, self.callout.stop)
        parts = NoteParts(self.text, self.prose, self.fences)
        for read in (versions_in, commands_in, lists_in, counts_in):
            claims = (each for each in read(parts) if taken.is_free(each.start, each.start + 1))
            yield from (self._loose(form, "", start, end, terms=terms) for form, start, end, terms in claims)
        for link in self._forge_links:
            if (link.ranges or not link.is_usual or self._fence_around(link.start)) and taken.is_free(
                *link[:2]
            ):
                place = {"file": link.file, "ranges": link.ranges, "repo": link.repo, "address": link.address}
                yield self._loose("link", "forge", link.start, link.ranges_end, **place)
        for find in (*loose.prefixed_paths(self.prose), *loose.modules(self.prose, "example")):
            if taken.is_free(find.start, find.end):
                yield self._found(find)
                taken.take(find.start, find.end)
        for each in strict:
            if each.form != "fence":
                taken.take(each.start, each.end)
        for kind, first, last in inline_spans(self.text, self.note.block.body_start):
            if kind != "code":
                taken.take(first, last)
        for find in (*self._in_fences(), *loose.in_prose(self.plain)):
            if taken.is_free(find.start, find.end):
                yield self._found(find)
                taken.take(find.start, find.end)

    def _in_fences(self) -> Iterator[loose.LooseFind]:
        for start, end in self.fences:
            if end - start <= _LONGEST_FENCE:
                yield from loose.in_fence(
                    self.text, self._language((start, end)), self._line(start)[1] + 1, end
                )
        for start, end in self._unfenced_code:
            if end - start <= _LONGEST_FENCE:
                yield from loose.in_fence(self.text, "", start, end)

    def _found(self, find: loose.LooseFind) -> Mention:
        style, start, end, name, words, file = find
        is_called = style == "example" and self.text.startswith("(", end)
        fields = {"name": name, "words": words, "file": file, "is_called": is_called}
        return self._loose("path" if file else "word", style, start, end, **fields)

    def _loose(self, form: str, style: Style, start: int, end: int, **fields: Any) -> Mention:
        mention = self._mention(form, start, end, style=style, **fields)
        if not (fence := self._fence_around(start) or blocks.stretch_around(self._unfenced_code, start)):
            return mention
        passage = self.passages.around(fence[0])
        return mention._replace(
            sentence=self._line(start), passage=passage if passage[1] == fence[1] else fence
        )


class _Taken:
    """The characters of a note that some reading has claimed."""

    def __init__(self, length: int, stretches: Iterable[Stretch]) -> None:
        self._marks = bytearray(length)
        for stretch in stretches:
            self.take(*stretch)

    def take(self, start: int, end: int) -> None:
        self._marks[start:end] = b"\1" * (end - start)

    def is_free(self, start: int, end: int) -> bool:
        return self._marks.find(1, start, end) < 0
