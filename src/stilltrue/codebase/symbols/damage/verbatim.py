"""Whether a symbol's text is in another version of its file, byte for byte, whatever a parser makes of it."""

from collections.abc import Sequence

from stilltrue.codebase.symbols.damage.headings import names_in
from stilltrue.codebase.symbols.damage.layout import CodeBlock, Layout
from stilltrue.codebase.symbols.damage.net import Catch, name_offset
from stilltrue.codebase.symbols.outline import Site
from stilltrue.codebase.symbols.symbol import Symbol


def same_blocks(
    symbol: Symbol, sites: Sequence[Site], caught: Sequence[Catch], ours: Layout, theirs: Layout
) -> list[CodeBlock]:
    """Its blocks in the other version, or none if a block under its name has changed, come or gone."""
    word, own = symbol.word, [catch.block for catch in caught if catch.block]
    for site in sites:
        at, last = name_offset(site), site.nodes[-1]
        block = next((block for block in ours.blocks if block.start <= at < block.body), None)
        if block is None or (not last.has_error and ours.tokens(block.end, last.end_byte)):
            return []  # layout and the parser disagree, and the parser had no trouble
        own.append(block)
    keywords = {name.keyword for block in own for name in names_in(ours, block) if name.word == word}
    places = {_place(ours, block) for block in own}

    def defining(layout: Layout) -> list[CodeBlock]:
        return [
            block
            for block in layout.blocks
            if word.encode() in layout.code[block.start : block.body]
            and any(
                name.word == word and (name.has_parameters or name.keyword in keywords)
                for name in names_in(layout, block)
            )
            and (not block.around or _place(layout, block) in places)
        ]

    before, now = defining(ours), defining(theirs)
    is_same = [_text(ours, block) for block in before] == [_text(theirs, block) for block in now]
    return now if is_same and set(own) <= set(before) else []


def _place(layout: Layout, block: CodeBlock) -> tuple[bytes, ...]:
    return tuple(b" ".join(layout.tokens(outer.start, outer.body)) for outer in block.around)


def _text(layout: Layout, block: CodeBlock) -> tuple[bytes, ...]:
    return *_place(layout, block), layout.source[block.start : block.end]
