"""A symbol or a file at one time, as a passage is held against it."""

import re
from functools import cached_property

from stilltrue.codebase.history.words import without_comments
from stilltrue.codebase.symbols.sources import SourceFile
from stilltrue.codebase.symbols.symbol import Symbol


class SymbolText:
    def __init__(self, path: str, source: SourceFile, symbol: Symbol | None) -> None:
        self.path, self.source, self.symbol = path, source, symbol
        self.name = symbol.parts[-1] if symbol else path

    @cached_property
    def code(self) -> str:
        return without_comments(self.path, "\n".join(self.source.lines(self.symbol)).encode()).decode()

    @cached_property
    def file(self) -> str:
        from stilltrue.prose.binding.excerpts import squeezed

        return squeezed(without_comments(self.path, self.source.data).decode(errors="replace"))

    @cached_property
    def members(self) -> set[str]:
        """Its fields and variants, or the strings of a list."""
        if self.symbol and self.symbol.kind == "value":
            return set(re.findall(r"""[\[(,{]\s*["']([\w./-]+)["'](?=\s*[\]),}])""", self.code))
        symbols = self.source.symbols_near(self.name) if self.symbol else ()
        owned = (each for each in symbols if self.symbol and each.parts[:-1] == self.symbol.parts)
        return {each.parts[-1] for each in owned if each.kind in ("field", "variant", "value", "column")}
