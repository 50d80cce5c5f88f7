"""The form of one cue."""

import re
from collections.abc import Sequence
from functools import cached_property

from stilltrue.patterns import regex, seldom_found

PLACEHOLDER = regex(r"\{([a-z_]+)\}")


class Cue:
    """A wording that changes how a sentence or a note is read.

    `meaning` is shown to users, and can follow "because". Each further keyword is a list of words with commas
    between them, for which `{keyword}` stands in the pattern and in the examples. A word may use `?`, `[ab]`
    and escapes such as `\\w*`, but no group.

    The tests put every word into every example. Each of `examples` must be read differently without the cue,
    and each of `counterexamples` the same.
    """

    def __init__(
        self,
        name: str,
        meaning: str,
        pattern: str,
        *,
        examples: Sequence[str],
        counterexamples: Sequence[str] = (),
        match_case: bool = False,
        **lists: str,
    ) -> None:
        self.name, self.meaning, self.lists = name, meaning, lists
        self.examples, self.counterexamples = examples, counterexamples
        self._template, self._flags = pattern, 0 if match_case else re.IGNORECASE

    @property
    def reason(self) -> str:
        """Its meaning with its name, as `--explain` gives them."""
        return f"{self.meaning} (cue `{self.name}`)"

    def words(self, keyword: str) -> list[str]:
        return self.lists[keyword].split(", ")

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """The pattern with its words filled in."""
        filled = PLACEHOLDER.sub(lambda found: f"(?:{'|'.join(self.words(found[1]))})", self._template)
        return seldom_found(filled, self._flags)

    def __repr__(self) -> str:
        return f"<cue {self.name}>"


def first_found(tried: dict[Cue, list[str]]) -> Cue | None:
    """The first cue that is in one of its texts."""
    return next((cue for cue, texts in tried.items() if any(map(cue.pattern.search, texts))), None)
