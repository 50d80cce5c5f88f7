"""Take credentials out of text before it is kept.

detect-secrets has the patterns. Its scanner reads about a megabyte a second, so they are tried here only on
the words and lines that could hold one.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

MASK = "[masked]"

# The library finds the first line of a key, and no more.
_PRIVATE_KEY = re.compile(
    r"-*BEGIN [A-Z0-9 ]*PRIVATE KEY.*?(?:END [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-*|\Z)", re.DOTALL
)
_LONG_WORD = re.compile(r"[!-~]{16,}")
_PRINTABLE = bytes(ord("x" if 32 < code < 127 else " ") for code in range(256))
_RANDOM = re.compile(r"[A-Za-z0-9+/_=-]{20,}")
_CHANGE_OF_KIND = re.compile(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])")
_LEAST_ENTROPY = 3.7
_LETTERS_A_CHANGE = 5  # a random key changes between cases and digits far more often than a name does
_HINTS = ("key", "pass", "pwd", "secret", "token", "bearer", "authorization", "contrase")
_OTHER_NAMES = ("[_-]key", "api key", "passphrase", "bearer", r"authorization\W{1,5}(?:basic|token)")
_SIGN = r"""["'`*\]]{0,3}+(?P<sign> *(?:=>|:=|=+|:(?!:))\** *| is:? | )"""
_VALUE = r"""(?P<value>"[^"\n]{3,200}"|'[^'\n]{3,200}'|`[^`\n]{3,200}`|[^\s"'`]{4,})"""
_NO_SECRET = re.compile(r"[A-Za-z_./:()<>&-]+[,;]?|[\d,.]{1,5}|`[A-Za-z_./:()<>& -]+`")


class _Detectors(NamedTuple):
    vendors: list[re.Pattern[str]]
    named: re.Pattern[str]
    entropy: Callable[[str], float]


@cache
def _detectors() -> _Detectors:
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
    from detect_secrets.plugins.high_entropy_strings import Base64HighEntropyString
    from detect_secrets.plugins.keyword import DENYLIST

    plugins = get_mapping_from_secret_type_to_class().values()
    names = "|".join([*DENYLIST, *_OTHER_NAMES])
    # The value is only looked at, since it may be the next name: `secret token: ...`.
    named = rf"(?:{names})\w{{0,30}}+{_SIGN}(?={_VALUE})"
    return _Detectors(
        [pattern for plugin in plugins for pattern in getattr(plugin, "denylist", ())],
        re.compile(named, re.IGNORECASE),
        Base64HighEntropyString().calculate_shannon_entropy,
    )


def masked(text: str) -> str:
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(MASK, text)
    if _has_hint(text):
        text = "\n".join(_without_named(line) if _has_hint(line) else line for line in text.split("\n"))
    if b"x" * 16 in text.encode(errors="replace").translate(_PRINTABLE):
        text = _LONG_WORD.sub(lambda word: _word(word[0]), text)
    return text


def _has_hint(text: str) -> bool:
    return any(map(text.lower().__contains__, _HINTS))


def _without_named(line: str) -> str:
    kept, start = "", 0
    for found in _detectors().named.finditer(line):
        if found.start("value") >= start and _is_secret(found):
            kept, start = kept + line[start : found.start("value")] + MASK, found.end("value")
    return kept + line[start:]


def _is_secret(found: re.Match[str]) -> bool:
    """`PASSWORD=swordfish` and `the password is hunter2` give one away; `the token is checked` does not."""
    is_setting = found["sign"].strip() in (":", "=") and found.end("value") >= len(found.string.rstrip())
    is_header = found[0].lower().startswith(("bearer", "authorization")) and not found["value"][1:].islower()
    return is_setting or is_header or found["sign"] == "=" or not _NO_SECRET.fullmatch(found["value"])


@lru_cache(maxsize=20_000)
def _word(word: str) -> str:
    if "@" not in word and not re.search(r"\d|[A-Z]{3}", word):
        return word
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
