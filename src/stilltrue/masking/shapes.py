"""Find credentials that have no name, by their own shape or by their place in a URL or a command.

detect-secrets has the vendors' patterns. It is slow to load, and its scanner tries each pattern on every
line, so here they see only the words that could hold a key.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from stilltrue.masking.names import tells_about_a_value
from stilltrue.patterns import regex

_VALUE = r"""(?!["']?(?:\$[{(A-Z]|<\w|\{|\[masked))(?P<value>"[^"\n]+"|'[^'\n]+'|[^\s"'`]+)"""
_ARGUMENTS = r"(?:[^\n|;]|\\\r?\n){0,400}?[\s\"']"
_THEN = r"""(?:[ =]+|["'], *)"""  # also in a list of arguments
_USER = r"""["']?[^\s:"']*"""
# Each is tried only if the text has one of its words.
_PLACES = [
    (hints.split(), regex(pattern))
    for hints, pattern in {
        "PRIVATE": r"(?s)(?P<value>-{0,5}BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY.*?"
        r"(?:END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-*|\Z))",
        "://": r"""://[^\s:/"'`]*:(?!\d+/|\$[{(A-Z]|<\w|\{)(?P<value>[^\s"'`]{1,200})@""",
        # Over HTTP, a token may stand in the place of the user.
        "http": r"""https?://(?![$<{]|[^\s/]*:[$<{])(?P<value>[^\s/"'`]{1,300})@""",
        "@tcp( @unix(": r"""\w:(?P<value>[^\s"'`]{1,200})@(?:tcp|unix)\(""",
        "sig= ignature=": rf"[?&](?:sig|[\w-]{{0,10}}[Ss]ignature)={_VALUE}",
        "hooks": r"(?:hooks\.slack\.com/services|/api/webhooks)/(?P<value>[\w/-]{16,})",
        "mysql mariadb 7z rar": rf"\b(?:mysql|mariadb|7z|unrar|rar\b){_ARGUMENTS}-p{_VALUE}",
        "sshpass mongo login": rf"\b(?:sshpass|mongo(?:sh|dump|restore|export|import)?|login)(?= )"
        rf"{_ARGUMENTS}-p *{_VALUE}",
        "redis-cli valkey-cli": rf"-cli{_ARGUMENTS}-a{_THEN}{_VALUE}",
        "sqlcmd bcp zip mosquitto": rf"\b(?:sqlcmd|bcp|zip|unzip|mosquitto_\w+){_ARGUMENTS}-P *{_VALUE}",
        "ldap": rf"\bldap[a-z]+{_ARGUMENTS}-w *{_VALUE}",
        "openssl ssh-keygen secret": rf"(?:openssl{_ARGUMENTS}-[kK]|ssh-keygen{_ARGUMENTS}-[NP]"
        rf"|secret set{_ARGUMENTS}(?:-b|--body)){_THEN}{_VALUE}",
        "curl http xh": rf"\b(?:curl|(?:https?|xh)(?= )){_ARGUMENTS}"
        rf"(?:-[a-zA-Z]{{0,4}}[uU]|-a|--(?:proxy-)?user|--auth){_THEN}?{_USER}:{_VALUE}",
        "smbclient rpcclient": rf"client{_ARGUMENTS}-U *[^\s%]*%{_VALUE}",
        "sqlplus jdbc:oracle": r"(?:sqlplus (?:-\w+ )*|jdbc:oracle:\w+:)\w+/(?P<value>[^\s@]+)",
        "htpasswd": rf"htpasswd -\w*b\w* (?:\S+ (?=\S)){{1,2}}+{_VALUE}",
        "chpasswd -stdin sudo": rf"(?:echo|printf) (?:-n )?{_VALUE} *\| *"
        r"(?:sudo -S|(?:sudo )?chpasswd|.{0,200}--password-stdin)",
        "IDENTIFIED identified": r"""(?i)identified (?:with \w+ )?by (?P<value>'[^'\n]+'|"[^"\n]+")""",
        "PASSWORD": r"PASSWORD (?P<value>'[^'\n]+')",
        "requirepass masterauth": rf"(?:requirepass|masterauth) {_VALUE}",
        "machine": rf"machine \S+\s+login \S+\s+password {_VALUE}",
        # A word such as "Basic auth" has neither a digit, nor padding, nor a capital inside it.
        "Basic Bearer": r"""["'`](?:Basic|Bearer) (?=[A-Z]?[a-z_+/.-]*+[\dA-Z=])"""
        r"""(?P<value>[\w+/.=-]{6,4000})["'`]""",
        # A user and a password, as in "mail:Pa55word". The tag of an image has no mixed case.
        "\" '": r"""["'][\w.@-]{1,80}+:(?=[^\s"']{0,80}?\d)(?=[^\s"']{0,80}?[A-Z])(?=[^\s"']{0,80}?[a-z])"""
        r"""(?P<value>[^\s"'`:/{]{6,80})["']""",
        "root admin postgres": r"""["'](?:root|admin|postgres)["'][,:] ?["'](?=[A-Za-z_]*\d)"""
        r"""(?P<value>[^\s"']{6,80})["']""",
        # A wallet's recovery phrase. Its list of words has none of those that every sentence has.
        "\" ' ` =": r"""["'`=](?P<value>(?:(?!the |and )[a-z]{3,8} ){11,23}+[a-z]{3,8})(?:["'`\r\n]|\Z)""",
        "Cookie:": r"""Cookie: (?P<value>[\w-]+=[^\n"'`]+)""",
        "auth Auth login": r"(?:[Aa]uth(?: ?= ?)?|login)\([^,()\n]{1,80}, *(?:Some\()?"
        r"""(?P<value>"[^"\n]+"|'[^'\n]+')""",
    }.items()
]
_HEX = regex(r"[0-9a-fA-F]{32,}")
_NAMED_HEX = regex(r"""(?<!\w)(\w++)["']?(?:: ?[&\w]+)? ?[:=] ?["']([0-9a-fA-F]{32,})["']""")
_DIGEST = regex(r"(?i)sha|md5|hash|sum|digest|commit|rev|ref|id$|blob|tree|head|base")
_LONG_WORD = regex(r"\S{16,4000}")
_KEY_LIKE = regex(r"xox|(?:[0-9]|[A-Z]{2})(?:[A-Za-z0-9]{8}|(?<=[A-Za-z0-9]{9}))")
_CONSTANT = regex(r"`?[A-Z]{1,15}(?:_[A-Z]{1,15})+`?[,.]?")  # a name, which is no key
_RANDOM = regex(r"[A-Za-z0-9+/_=-]{20,}")
_CHANGE_OF_KIND = regex(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])")
_LEAST_ENTROPY = 3.7
_LETTERS_A_CHANGE = 5  # a random key changes between cases and digits far more often than a name does


def shaped_values(text: str) -> Iterator[tuple[int, int]]:
    """Where such credentials stand in the text."""
    for hints, pattern in _PLACES:
        if any(hint in text for hint in hints):
            yield from (found.span("value") for found in pattern.finditer(text))
    has_long_word = False
    for word in _LONG_WORD.finditer(text):
        if _KEY_LIKE.search(word[0]) and not _CONSTANT.fullmatch(word[0]):
            has_long_word = True
            yield from ((word.start() + start, word.start() + end) for start, end in _keys_in(word[0]))
    if has_long_word and _HEX.search(text):
        yield from (found.span(2) for found in _NAMED_HEX.finditer(text) if is_long_hex(*found.groups()))


def is_long_hex(name: str, value: str) -> bool:
    """Whether the value is as long as a key, and its name does not say that it is a digest."""
    is_hex = _HEX.fullmatch(value.strip("\"'`"))
    return bool(is_hex and not _DIGEST.search(name) and not tells_about_a_value(name))


@cache
def _library() -> tuple[list[re.Pattern[str]], Callable[[str], float]]:
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
    from detect_secrets.plugins.high_entropy_strings import Base64HighEntropyString

    plugins = get_mapping_from_secret_type_to_class().values()
    vendors = [pattern for plugin in plugins for pattern in getattr(plugin, "denylist", ())]
    return vendors, Base64HighEntropyString().calculate_shannon_entropy


@lru_cache(maxsize=20_000)
def _keys_in(word: str) -> list[tuple[int, int]]:
    vendors, entropy = _library()
    spans = [found.span() for pattern in vendors for found in pattern.finditer(word)]
    runs = [run for run in _RANDOM.finditer(word) if _is_mixed(run[0])]
    return spans + [run.span() for run in runs if entropy(run[0]) >= _LEAST_ENTROPY]


def _is_mixed(run: str) -> bool:
    """Whether cases and digits take turns. Hex alone is far more often a commit or an id than a key."""
    changes = len(_CHANGE_OF_KIND.findall(run))
    return re.search("[g-zG-Z]", run) is not None and changes * _LETTERS_A_CHANGE >= min(len(run), 60)
