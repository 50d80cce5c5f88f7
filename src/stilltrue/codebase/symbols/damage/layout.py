"""A file's blocks, by brackets and indentation alone. A syntax error elsewhere does not move them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.codebase.languages.rules import SECTIONS, Language
from stilltrue.patterns import regex

_MOST_NESTED = 100
_HEREDOC_INDENT = 1000  # one may open at the margin, as its text stands there
_LINE = regex(rb"(?m)^[ \t]*+(\S(?:\\\n|[^\n])*+)")
_TOKEN = regex(rb'"_*+"|\w++|[^\s;,]|[;,](?!\s*+(?:[)\]}]|\Z))')
_ATTRIBUTE = regex(rb"@\w|#\[|//")  # the comments that are left are directives
_CARRIES_ON = regex(rb"[{>=.|&?:]|(?:else|elsif|rescue|ensure|end|where)\b")
_HANDLER = regex(rb"catch\s*+\((?!:)")  # not Ruby's `catch(:done)`
_CLOSER = regex(rb"[)\]}]|end\b")
_BLANK_LINE = regex(rb"\n[ \t]*+\n")
_BRACKET = regex(rb"[(\[{)\]}]")


class _Line(NamedTuple):
    start: int
    end: int
    indent: int
    code: bytes
    opened: int  # brackets, less those that it closes


class CodeBlock:
    """A statement or a definition, with its attributes. Offsets are in bytes."""

    __slots__ = "around", "body", "end", "start"

    def __init__(self, start: int, body: int, end: int, around: tuple["CodeBlock", ...]) -> None:
        """`body` is where its header ends."""
        self.start, self.body, self.end, self.around = start, body, end, around


class Layout:
    def __init__(self, source: bytes, language: Language) -> None:
        self.source, self.language = source, language
        self.strings: list[tuple[int, int]] = []
        # At the same offsets, with comments blank and each string one word.
        self.code = re.sub(b"(?ms)(%s)|%s" % (language.comment, language.string), self._masked, source)
        self._lines = list(self._read_lines())
        self._is_balanced = not sum(line.opened for line in self._lines)
        self.blocks = sorted(self._read_blocks(), key=lambda block: block.start)
        self.line_starts = [0, *(found.end() for found in re.finditer(rb"\n", source))]

    def _masked(self, found: re.Match[bytes]) -> bytes:
        if found[1]:
            return re.sub(rb"[^\n]", b" ", found[0]) if b"\n" in found[0] else b" " * len(found[0])
        self.strings.append(found.span())
        return b'"%s"' % (b"_" * (len(found[0]) - 2))

    def _read_lines(self) -> Iterator[_Line]:
        for found in _LINE.finditer(self.code):
            code = found[1].rstrip()
            if not (self.language.has_preprocessor and code.startswith(b"#")):
                margin = self.source[found.start() : found.start(1)]
                indent = len(margin[: len(margin) - len(margin.lstrip())].expandtabs())
                indent += _HEREDOC_INDENT * self.source.startswith(b"<<", found.start(1))
                opened = sum(1 if mark in b"([{" else -1 for mark in _BRACKET.findall(code))
                yield _Line(found.start(1), found.start(1) + len(code), indent, code, opened)

    def tokens(self, start: int, end: int) -> list[bytes]:
        """Without what every formatter changes: space, comments, the kind of quotes and closing marks."""
        found: list[bytes] = []
        for token in _TOKEN.finditer(self.code, start, end):
            is_string = len(token[0]) > 1 and token[0].startswith(b'"')
            if not is_string:
                found.append(token[0])
                continue
            before = found.pop() if found and found[-1].startswith(b'"') else b'"'  # C joins its strings
            found.append(before + self.source[token.start() + 1 : token.end() - 1])
        if found and self.language.indentation_matters:
            found += (b"%d" % len(margin) for margin in re.findall(rb"\n([ \t]*+)\S", self.code[start:end]))
        return found

    def span(self, block: CodeBlock) -> tuple[int, int]:
        return bisect_right(self.line_starts, block.start), bisect_right(self.line_starts, block.end)

    def _read_blocks(self) -> Iterator[CodeBlock]:
        waiting: list[tuple[int, int, tuple[CodeBlock, ...]]] = [(0, len(self._lines), ())]
        while waiting:
            first, stop, around = waiting.pop()
            while first < stop:
                last = self._last_line(first, stop)
                body, inside = self._body(first, last)
                yield (block := CodeBlock(self._lines[first].start, body, self._lines[last].end, around))
                if inside <= last and len(around) < _MOST_NESTED:
                    waiting.append((inside, last + 1, (*around, block)))
                first = last + 1

    def _last_line(self, first: int, stop: int) -> int:
        lines = self._lines
        head, margin, depth = lines[first], lines[first].indent, lines[first].opened
        is_unindented = head.code.endswith(b"{") and first + 1 < stop and lines[first + 1].indent == margin
        if is_unindented and not self._is_balanced and not _CLOSER.match(lines[first + 1].code):
            return stop - 1  # as in a namespace, where neither brackets nor indentation show the end
        for at in range(first + 1, stop):
            line = lines[at]
            if line.indent <= margin:
                if not self._carries_on(head, lines[at - 1], line, depth):
                    return at - 1
                if line.indent == margin and not _CLOSER.match(line.code):
                    head = line if depth <= 0 or _ATTRIBUTE.match(head.code) else head
            depth += line.opened
        return stop - 1

    def _carries_on(self, head: _Line, before: _Line, line: _Line, depth: int) -> bool:
        """Whether a line that is not indented under `head` is part of its block all the same."""
        if (depth > 0 and self._is_balanced) or (line.indent == head.indent and _HANDLER.match(line.code)):
            return True
        if _CLOSER.match(line.code) and (depth > 0 or not self._is_balanced):
            return line.indent == head.indent or depth > 1
        if (
            _ATTRIBUTE.match(head.code)
            and line.indent == head.indent
            and not before.code.endswith((b";", b"}", b","))
        ):
            return True
        is_apart = _BLANK_LINE.search(self.source, before.end, line.start)
        if depth > 0:
            is_closed = (
                before.indent <= head.indent and _CLOSER.match(before.code) and before.code[-1] not in b"([{"
            )
            return line.code.endswith(b":") or line.code in SECTIONS or not (is_closed or is_apart)
        if line.indent < head.indent:
            return False
        if _CARRIES_ON.match(line.code) or (line.code in SECTIONS and before.indent > line.indent):
            return True
        if before.code.endswith((b";", b"}", b",", b":")):
            return False
        return self.language.needs_semicolons and not is_apart

    def _body(self, first: int, last: int) -> tuple[int, int]:
        """Its offset, and the first line that is all body."""
        depth, lines = 0, self._lines
        for at in range(first, last + 1):
            line = lines[at]
            for bracket in _BRACKET.finditer(line.code):
                if bracket[0] == b"{" and depth <= 0:
                    return line.start + bracket.start(), at + 1
                depth += 1 if bracket[0] in b"([{" else -1
            is_callback = depth > 0 and line.code.endswith(b"{") and not _ATTRIBUTE.match(lines[first].code)
            goes_deeper = at < last and lines[at + 1].indent > lines[first].indent
            has_no_braces = line.code.endswith(b":") or not self.language.needs_semicolons
            if is_callback or (depth <= 0 and goes_deeper and has_no_braces):
                return line.end, at + 1
        return lines[last].end, last + 1
