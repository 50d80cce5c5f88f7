"""Bounds on what one source file may cost, set far above what real code needs."""

from collections.abc import Iterable
from time import thread_time

from tree_sitter import Node, Parser, Tree

from stilltrue.codebase.symbols.outline import Site
from stilltrue.errors import TextError

MAX_DEPTH = 2000

_ALWAYS_QUICK_BYTES = 8192
# Real code is parsed at 0.1 to 0.5 microseconds a byte.
_SECONDS_AT_LEAST, _SECONDS_A_BYTE = 1.0, 4e-6
_NODES_AT_LEAST, _TIMES_THE_TREE = 200_000, 20


def parse_in_time(parser: Parser, source: bytes) -> Tree:
    """The grammars take quadratic time over some text that is not code, such as thousands of `/*`.

    So a large file is fed to the parser in pieces, which stop coming when its processor time is up.
    """
    extent = parser.included_ranges[0]
    size = min(extent.end_byte, len(source)) - extent.start_byte
    if size <= _ALWAYS_QUICK_BYTES:
        return parser.parse(source)
    deadline = thread_time() + _SECONDS_AT_LEAST + _SECONDS_A_BYTE * size

    def read(offset: int, point: object) -> bytes:
        return source[offset : offset + _ALWAYS_QUICK_BYTES] if thread_time() < deadline else b""

    trial = parser.parse(read)
    if thread_time() >= deadline:
        raise TextError("parsing this file takes too long; mend its syntax or anchor another")
    # A tree is quick to give its text only if it was made from bytes. A sound one is reused whole.
    return parser.parse(source) if trial.root_node.has_error else parser.parse(source, trial)


def check_depth(root: Node) -> None:
    """Only a node with many descendants can be too deep, so this visits few."""
    waiting = [(root, MAX_DEPTH)] if root.descendant_count > MAX_DEPTH else []
    while waiting:
        node, room = waiting.pop()
        if room == 0:
            raise TextError(
                f"the code is nested more than {MAX_DEPTH} levels deep; anchor a file without such code",
                node.start_point[0] + 1,
            )
        waiting += [(child, room - 1) for child in node.children if child.descendant_count >= room]


def check_overlap(root: Node, sites: Iterable[Site]) -> None:
    """Code is read once for each symbol that covers it, as in `a, b, c = …` with thousands of names."""
    room = _NODES_AT_LEAST + _TIMES_THE_TREE * root.descendant_count
    for site in sites:
        for part in (*site.nodes, *site.definition.context):
            room -= part.descendant_count if isinstance(part, Node) else 1
        if room < 0:
            raise TextError("too many definitions share the same code; anchor another file", site.lines[0])
