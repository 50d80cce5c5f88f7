"""Source bytes in, symbols and fingerprints out. tree-sitter is loaded by the first parse."""

from __future__ import annotations

import codecs
from hashlib import blake2b
from importlib import import_module
from typing import TYPE_CHECKING

from stilltrue.codebase import languages
from stilltrue.codebase.symbols import formats
from stilltrue.codebase.symbols.symbol import FINGERPRINT_DIGITS, Definitions, Outline
from stilltrue.errors import TextError

if TYPE_CHECKING:
    from stilltrue.codebase.symbols.syntax import ParsedSource

MAX_SOURCE_BYTES = 4 * 1024 * 1024

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def parse(path: str, source: bytes) -> ParsedSource:
    """Read a file that has a grammar. Raises TextError for one that is too large or too deeply nested."""
    grammar = languages.grammar_of(path)
    if grammar is None:
        raise TextError("no grammar reads this kind of file; leave `symbol` out to watch all of it")
    if len(source) > MAX_SOURCE_BYTES:
        raise TextError(
            f"the file is over the {MAX_SOURCE_BYTES >> 20} MiB limit for source code; anchor a smaller one"
        )
    from stilltrue.codebase.symbols.syntax import ParsedSource

    return ParsedSource(grammar, as_utf8(source))


def parse_format(path: str, source: bytes) -> Definitions:
    """Read a config or schema file. One that cannot be read has no symbols, and a `fault`."""
    reader = import_module(f"{formats.__name__}.{formats.reader_of(path)}")
    try:
        if len(source) > MAX_SOURCE_BYTES:
            raise TextError(f"it is over the limit of {MAX_SOURCE_BYTES >> 20} MiB")
        found: Definitions = reader.read(as_utf8(source).decode())
    except TextError as error:
        return Definitions(Outline((), fault=str(error)), {})
    return found


def is_lfs_pointer(source: bytes) -> bool:
    return source.startswith(b"version https://git-lfs.github.com/spec/")


def is_binary(source: bytes) -> bool:
    return b"\0" in source and not source.startswith(_UTF16_MARKS)


def text_fingerprint(source: bytes) -> str:
    """The fingerprint of a file with no grammar. All of it counts as its signature."""
    if not is_binary(source):
        source = unmarked(source).replace(b"\r\n", b"\n")
    return blake2b(source).hexdigest()[:FINGERPRINT_DIGITS]


def unmarked(source: bytes) -> bytes:
    if source.startswith(_UTF16_MARKS):
        try:
            return source.decode("utf-16").encode()
        except UnicodeDecodeError:
            return source
    return source.removeprefix(codecs.BOM_UTF8)


def as_utf8(source: bytes) -> bytes:
    """With plain line ends, and with each byte that is not UTF-8 read as Latin-1."""
    source = unmarked(source)
    if b"\r" in source:
        source = source.replace(b"\r\n" if b"\n" in source else b"\r", b"\n")
    try:
        source.decode()
    except UnicodeDecodeError:
        as_latin1 = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}
        source = source.decode(errors="surrogateescape").translate(as_latin1).encode()
    # Some grammars need the last line to be ended.
    return source if source.endswith(b"\n") else source + b"\n"
