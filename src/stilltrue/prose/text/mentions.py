"""What a note says of code: its code spans, paths, links to files and fences."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

from stilltrue.cache import Cache, digest
from stilltrue.patterns import regex
from stilltrue.prose.citations import Lines, citable_text, citations, is_file_name
from stilltrue.prose.text.passages import Passages
from stilltrue.prose.text.spans import PATH_IN_TEXT, fence_words, is_path, name_in, telling_words
from stilltrue.prose.text.web_links import BRANCHES, WebLinks, repos_in
from stilltrue.vault.markdown import blocks
from stilltrue.vault.markdown.blocks import Stretch
from stilltrue.vault.markdown.inline import inline_spans
from stilltrue.vault.note import Note
from stilltrue.vault.readings import remembered_each
from stilltrue.vault.review_signs import CALLOUT, CALLOUT_SIGN

_LONGEST_SPAN, _LONGEST_FENCE = 400, 20_000
_FENCE_LANGUAGE = regex(r"[^`~]*[`~]+[ \t]*([\w+-]*)")
_SHELLS = frozenset({"sh", "bash", "zsh", "shell", "console"})
_NO_CODE = _SHELLS | {"mermaid", "text", "txt", "diff", "markdown", "md", "dataview", "log", "base", "query"}
_FORGE_LINK = regex(
    rf"https://[\w.-]+/(?P<address>[\w.-]+/(?P<repo>[\w.-]+))/(?:-/)?(?:blob|tree)/(?:{BRANCHES})/"
    r"(?P<path>[\w./%@+-]*[\w/])"
)

_SPAN_OR_COMMENT = regex(r"`[^`\n]*`|(%%.*?%%)", re.DOTALL)
# Unlike the stars of a glob, these come in pairs around some words. The bound keeps the time linear.
_EMPHASIS = regex(
    r"(?<![\w/*])(?:(\*{1,3})(?![\s/*]|\.\w+\b(?!/))[^*\n]+(?<![\s/])\1|(__?)[^\s_]\S{0,400}?\2)(?![\w/*])"
)
_REPO_PREFIX = regex(r"[\w.-]+:(?=[\w.-]+/)")


class Mention(NamedTuple):
    form: Literal["span", "path", "link", "fence", "number", "note"]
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


def read_mentions(notes: list[Note], cache: Cache) -> dict[str, list[Mention]]:
    """By the note's path, in the order of its text."""
    by_path = {note.path: note for note in notes}
    keys = {note.path: digest("mentions", note.data) for note in notes}
    rows = remembered_each(
        cache, keys, lambda path: [*map(tuple, _Reader(by_path[path]).mentions())], least_share=20
    )
    return {path: [*map(Mention._make, found)] for path, found in rows.items()}


def has_lone_crs(note: Note) -> bool:
    """Git sees one long line in such a note, so its sentences can be neither told apart nor dated."""
    return note.body.count("\r") > 2 * note.body.count("\n")


def _without_signs(emphasis: re.Match[str]) -> str:
    width = len(emphasis[1] or emphasis[2])
    return emphasis[0][width:-width].center(len(emphasis[0]))


class _Reader:
    def __init__(self, note: Note) -> None:
        self.note, self.text, self.prose = note, note.text, citable_text(note)
        ours = CALLOUT.search(self.text) if CALLOUT_SIGN in self.text else None
        self.callout = range(*ours.span()) if ours else range(0)
        fences = blocks.fences(self.text, note.block.body_start)
        self.fences = [fence for fence in fences if fence[0] not in self.callout]
        self.passages = Passages(self.prose, self.fences)
        self.links = WebLinks(self.text)
        self.line_ends = [found.start() for found in re.finditer("\n", self.text)]

    def mentions(self) -> list[Mention]:
        """Where two readings overlap, the earlier of these wins."""
        if has_lone_crs(self.note):
            return []
        taken = bytearray(len(self.text))
        for start, end in self._unclaimed():
            taken[start:end] = b"\1" * (end - start)
        found, plain = list(self._fences()), _EMPHASIS.sub(_without_signs, self.prose)
        for mention in (*self._citations(), *self._inline(), *self._paths(plain, 0, len(self.text))):
            if mention.start not in self.callout and taken.find(1, mention.start, mention.end) < 0:
                taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
                found.append(mention)
        return sorted(found, key=lambda mention: mention.start)

    def _unclaimed(self) -> Iterator[Stretch]:
        """The comments, and the links to a tag or a commit. They say nothing of today's code."""
        comments = _SPAN_OR_COMMENT.finditer(self.prose) if "%%" in self.prose else ()
        yield from (found.span() for found in comments if found[1])
        yield from ((link.start, link.end) for link in self.links.all if link.is_pinned)

    def _mention(self, form: Any, start: int, end: int, **fields: Any) -> Mention:
        lines = (bisect_left(self.line_ends, offset) + 1 for offset in (start, end - 1))
        around = self.passages.sentence(start), self.passages.around(start)
        if fields.get("file") and (
            prefix := re.search(r"([\w.-]+):\Z", self.text[max(0, start - 80) : start])
        ):
            fields.setdefault("repo", prefix[1])
        if (link := self.links.around(start)) and (linked := repos_in(link.url)):
            fields.setdefault("address", linked[0])
        text = fields.pop("text", self.text[start:end])
        return Mention(form, text, start, end, next(lines), next(lines), *around, **fields)

    def _citations(self) -> Iterator[Mention]:
        for cited in citations(self.note):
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
        for found in _FORGE_LINK.finditer(text, start) if "https://" in text else ():
            if not self._is_fenced(found.start()):
                file = unquote(found["path"])
                yield self._mention(
                    "link", *found.span("path"), file=file, repo=found["repo"], address=found["address"]
                )

    def _is_fenced(self, offset: int) -> bool:
        index = bisect_right(self.fences, (offset, len(self.text)))
        return index > 0 and offset < self.fences[index - 1][1]

    def _span(self, code: str, start: int, end: int) -> Iterator[Mention]:
        if is_path(code):
            yield self._mention("path", start, end, file=code.replace("\\", "/"))
        elif (repo := _REPO_PREFIX.match(code)) and is_file_name(code) and is_path(code[repo.end() :]):
            yield self._mention("path", start + repo.end(), end, file=code[repo.end() :])
        elif "/" in code and (paths := [*self._paths(self.text, start, end)]):
            yield from paths
        else:
            name = name_in(code)
            yield self._mention("span", start, end, name=name, words=telling_words(code, name))

    def _paths(self, text: str, start: int, end: int) -> Iterator[Mention]:
        for found in PATH_IN_TEXT.finditer(text, start, end):
            if is_path(found[0]) and text[found.start() - 2 : found.start()] not in ("[[", "]("):
                yield self._mention("path", *found.span(), file=found[0])

    def _fences(self) -> Iterator[Mention]:
        for start, end in self.fences:
            opening, *lines, _ = self.text[start:end].rstrip().split("\n")
            language = found[1].lower() if (found := _FENCE_LANGUAGE.match(opening)) else ""
            if language in _SHELLS:
                for path in self._paths(self.text, start, end):
                    line = (self.text.rfind("\n", 0, path.start) + 1, self.text.find("\n", path.end))
                    yield path._replace(sentence=line)
            elif language not in _NO_CODE and end - start <= _LONGEST_FENCE:
                quote = re.match(r"[ \t>]*", opening)
                code = "\n".join(line.removeprefix(quote[0] if quote else "").rstrip() for line in lines)
                yield self._mention("fence", start, end, text=code, words=fence_words(code))
