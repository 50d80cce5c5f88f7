"""Take credentials out of text before it is kept.

detect-secrets has the patterns. Its scanner tries each on every line, which is slow, so here they see only
the words that could hold one.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from stilltrue.patterns import regex

MASK = "[masked]"

# The library finds the first line of a key, and no more.
_PRIVATE_KEY = regex(
    r"-*BEGIN [A-Z0-9 ]*PRIVATE KEY.*?(?:END [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-*|\Z)", re.DOTALL
)
_SHORTEST_KEY = 16
_KEY_LIKE = regex(r"@|xox|(?:[0-9]|[A-Z]{2})(?:[A-Za-z0-9]{8}|(?<=[A-Za-z0-9]{9}))")
_RANDOM = regex(r"[A-Za-z0-9+/_=-]{20,}")
_CHANGE_OF_KIND = regex(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])")
_LEAST_ENTROPY = 3.7
_LETTERS_A_CHANGE = 5  # a random key changes between cases and digits far more often than a name does
_HINTS = ("key", "pass", "pwd", "secret", "token", "bearer", "basic", "contrase")
_OTHER_NAMES = ("[_-]key", "api key", "passphrase", "bearer", r"authorization\W{1,5}basic")
_SIGN = r"""["'`*\]]{0,3}+(?P<sign> *(?:=>|:=|=+|:(?!:))\** *| is:? | )"""
_VALUE = r"""(?P<value>"[^"\n]{3,200}"|'[^'\n]{3,200}'|`[^`\n]{3,200}`|[^\s"'`]{4,})"""
# One pattern a hint, since a search that starts with plain text is many times faster than an alternation.
_NAMED = [re.compile(rf"{hint}\w{{0,30}}+{_SIGN}(?={_VALUE}(?P<last>[ \t\r]*(?:\n|\Z))?)") for hint in _HINTS]
_NAME_REACH = 18  # back from a hint, for a name such as `authorization: basic`
_PLACEHOLDER = regex(r"""["'`]?(?:\$[{(]|\$[A-Z_]+\b|<[\w-]+>|\{\{)""")
_WORDS = regex(r"[A-Za-z_./:()<>&*-]+[,;]?|[\d,.]{1,5}|`[A-Za-z_./:()<>& -]+`")
_LETTERS_AND_DIGITS = regex(r"""["'`]?(?=[^-]*\d)(?=.*[A-Za-z])[\w+/=!@#%-]{6,}["'`.,]*""")


class _Detectors(NamedTuple):
    vendors: list[re.Pattern[str]]
    names: re.Pattern[str]
    entropy: Callable[[str], float]


@cache
def _detectors() -> _Detectors:
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
    from detect_secrets.plugins.high_entropy_strings import Base64HighEntropyString
    from detect_secrets.plugins.keyword import DENYLIST

    plugins = get_mapping_from_secret_type_to_class().values()
    return _Detectors(
        [pattern for plugin in plugins for pattern in getattr(plugin, "denylist", ())],
        re.compile("|".join([*DENYLIST, *_OTHER_NAMES])),
        Base64HighEntropyString().calculate_shannon_entropy,
    )


def masked(text: str) -> str:
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(MASK, text)
    for start, end in sorted(_named_values(text), reverse=True):
        text = text[:start] + MASK + text[end:]
    for word in [word for word in text.split() if len(word) >= _SHORTEST_KEY and _KEY_LIKE.search(word)]:
        text = text.replace(word, _word(word))
    return text


def _named_values(text: str) -> Iterator[tuple[int, int]]:
    """Where they stand, with no overlap."""
    lower = text.encode().lower().decode()  # of ASCII alone, which keeps the offsets
    spans = (
        found.span("value")
        for pattern in _NAMED
        for found in pattern.finditer(lower)
        if _is_secret(found, text[found.start("value") : found.end("value")])
        and _detectors().names.search(lower, max(0, found.start() - _NAME_REACH), found.start("sign"))
    )
    reached = 0
    for start, end in sorted(spans):
        if end > reached:
            yield max(start, reached), end
            reached = end


def _is_secret(found: re.Match[str], value: str) -> bool:
    """`PASSWORD=swordfish` and `the password is hunter2` give one away; `the token is checked` does not."""
    sign = found["sign"]
    if _PLACEHOLDER.match(value):
        return False
    if sign == " ":
        is_header = found[0] in ("bearer ", "basic ") and not value[1:].islower()
        return is_header or bool(_LETTERS_AND_DIGITS.fullmatch(value))
    is_setting = sign == "=" or (sign.strip() in (":", "=") and found["last"] is not None)
    return is_setting or not _WORDS.fullmatch(value)


@lru_cache(maxsize=20_000)
def _word(word: str) -> str:
    for pattern in _detectors().vendors:
        word = pattern.sub(MASK, word)
    return _RANDOM.sub(lambda run: MASK if _is_random(run[0]) else run[0], word)


def _is_random(run: str) -> bool:
    """Hex alone is far more often a commit or an id than a key."""
    return (
        re.search("[g-zG-Z]", run) is not None
        and len(_CHANGE_OF_KIND.findall(run)) * _LETTERS_A_CHANGE >= min(len(run), 60)
        and _detectors().entropy(run) >= _LEAST_ENTROPY
    )
