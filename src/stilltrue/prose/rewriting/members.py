"""Bring a sentence's list of a type's members up to date."""

import re
from itertools import pairwise

from stilltrue.codebase.literals.command_lines import kebab
from stilltrue.codebase.literals.groups import plain_name
from stilltrue.patterns import regex
from stilltrue.prose.fixes import Rewrite
from stilltrue.prose.rewriting.markup import can_be_shown
from stilltrue.prose.rewriting.numbers import numbers_in
from stilltrue.vault.markdown.blocks import Stretch

_MOST_ADDED = 3
_PLAIN_NAME = regex(r"[^\W_]+(?:[_-][^\W_]+)*")
_FOR_TESTS = regex(r"(?i)test|mock|fake|dummy|stub")
_SPELLINGS = (
    str,
    lambda name: kebab(name).replace("-", "_"),
    kebab,
    lambda name: kebab(name).replace("-", "_").upper(),
    plain_name,
)
# What closes one member, parts it from the next, and opens that, as in "`, `" or "' | '".
_BETWEEN = regex(
    r"""(?P<close>["']?`?)(?P<comma>\s*(?:,|/|\\?\||、)\s*|\s+)(?P<word>(?:and|or)\s+)?(?P<open>`?["']?(?:\w+(?:::|\.))?)"""
)


def as_listed(listed: tuple[str, ...], before: tuple[str, ...], members: list[str]) -> list[str]:
    """Spell the members as the note's list spells the earlier ones."""
    spell = next((each for each in _SPELLINGS if {*map(each, before)} == {*listed}), str)
    return [*map(spell, members)]


def _is_spelled_otherwise(old: set[str], new: list[str]) -> bool:
    """Whether a new member has a case that no old one has, or `_` where they have `-`."""
    had, gets = "".join(old), "".join(new)
    has_new_case = any(re.search(case, gets) and not re.search(case, had) for case in ("[A-Z]", "[a-z]"))
    starts = {each[0].isupper() for each in old}
    starts_otherwise = any(each[0].isalpha() and each[0].isupper() not in starts for each in new)
    return has_new_case or starts_otherwise or ("_" in gets and "-" in had and "_" not in had)


def member_rewrites(
    text: str, passage: Stretch, old: set[str], now: list[str], new: list[str]
) -> list[Rewrite]:
    """Add the `new` members to a plain list of the `old` ones, drop those that went, and mend their count."""
    pattern = "|".join(map(re.escape, sorted(old, key=len, reverse=True)))
    found = [*re.compile(rf"(?<![\w-])(?:{pattern})(?![\w-])").finditer(text, *passage)]
    for first in range(len(found) - len(old) + 1):
        items = found[first : first + len(old)]
        gaps = [_BETWEEN.fullmatch(text, one.end(), other.start()) for one, other in pairwise(items)]
        if {each[0] for each in items} == old and gaps[0] and gaps[-1] and all(gaps):
            break
    else:
        return []
    start, end, usual = items[0].start(), items[-1].end(), re.sub(r"\s+", " ", gaps[0][0])
    goes_on = _BETWEEN.match(text, end, passage[1])
    if (
        gaps[0]["word"]
        or (goes_on and not gaps[-1]["word"] and goes_on["open"])
        or not can_be_shown(" ".join(new))
    ):
        return []
    # More is said of the last one, or of them all, which need not hold for a new one.
    if re.compile(r"[\"']?`?(?: ?[(?:=<]| \w)").match(text, end):
        return []
    is_code = "`" in text[text.rfind("\n", 0, start) + 1 : end]  # outside code, a name may become markup
    if len(new) > _MOST_ADDED or not (is_code or all(map(_PLAIN_NAME.fullmatch, new))):
        return []
    if _is_spelled_otherwise(old, new) or any(map(_FOR_TESTS.match, new)):
        return []
    members = [each[0] for each in items if each[0] in now] + new
    commas = [each[0] for each in gaps if each and not each["word"]][: len(members) - 2]
    commas += [usual] * (len(members) - 2 - len(commas)) + [re.sub(r"\s+", " ", gaps[-1][0]), ""]
    listed = "".join(member + comma for member, comma in zip(members, commas, strict=False))
    # It starts at a member that stays, so that the fix shows where the new ones go.
    kept = max(each.start() for each in items if listed.startswith(text[start : each.start()]))
    rewrites = [(kept, end, listed[kept - start :])]
    for count in numbers_in(text, *passage):
        if count.number == len(old) != len(members):
            if (again := count.rewritten(len(members))) is None:
                return []
            rewrites += [each for each in again if text[each[0] : each[1]] != each[2]]
    return rewrites if len(members) > 1 else []
