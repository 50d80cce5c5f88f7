"""Find the versions that a note gives as today's. The first of a version's terms says what it is that of."""

import re
from collections.abc import Iterator

from stilltrue.patterns import regex
from stilltrue.prose.cues import claims
from stilltrue.prose.text.claims import Claim, NoteParts, line_around
from stilltrue.prose.text.spans import is_compound
from stilltrue.vault.markdown.blocks import stretch_around

TOOLCHAIN, CONSTANT = "toolchain", "constant"
# The project's own: in an install command, as a dependency, in a script's variable, or called current.
INSTALLED, DEPENDED_ON, ASSIGNED, CURRENT = "installed", "depended on", "assigned", "current"

_VERSION = regex(
    r"\d(?<![\d.]\d)\d*\.\d+(?:\.\d+(?:\+[\w.]*\w|-(?:alpha|beta|rc|dev|pre)[.\d]*\d)?)?(?!\.?\d)"
)
_NODE_VERSION = regex(r"[Nn]ode(?:\.?[jJ][sS])?[\s*:|`≥>=(v]+(\d\d)(?![\d%]|\.\d)")
_TOOLCHAIN = regex(
    r"\b(?:(?P<rust>rustc?|msrv)|(?P<python>python)|(?P<node>node(?:\.?js)?)|(?P<go>go(?:lang)?))\b"
    r"(?:[\s*:|`≥>=()-]|version|toolchain|is\b|of\b)++v?\Z",
    re.IGNORECASE,
)
# After a condition, or far along the row of a comparison.
_ABOUT_OTHER_PROJECTS = regex(r"(?i)\bif your?\b[^.,]*\Z|\|[^|]*\|[^|]*\|[^|(]*\([^|]*\Z")
# It tells which version brought something. `\0` stands for the toolchain with its version.
_OF_A_FEATURE = regex(
    r"(?i)\b(?:on|the|modern) \0|\0\+ (?:`|(?:\w+ )?(?:pattern|feature|syntax|style|idiom|api)s?\b)"
)
_INSTALLS = regex(
    r"\b(?:b?install|(?:cargo|uv|poetry|yarn|pnpm|bun) add|npm i|npx|uvx|pipx|docker (?:pull|run)|curl|wget"
    r"|Invoke-WebRequest)\b"
)
_DEPENDENCY = regex(r"""\s*"?([\w@/-]+)"?\s*(?:=\s*(?:\{\s*version\s*=\s*)?"\^?|:\s*"\^)""")
_VARIABLE = regex(r"""\s*(?:export |ARG |ENV )?\$?(\w*?)_?version\s*=\s*["']?v?""", re.IGNORECASE)
_PINNED = regex(r"([\w-]+)(?:\[[\w,-]*\])?(?:==|@|:)v?\Z")
_PACKAGE = regex(r"[A-Za-z][\w-]*[A-Za-z\d]")
_NAME = regex(r"`(?:\w+(?:::|\.))*(\w+)`")
_LEAD = 160  # how far above a line its heading or its comment is sought


def versions_in(note: NoteParts) -> Iterator[Claim]:
    text = note.text
    places = [found.span() for found in _VERSION.finditer(text)]
    places += [found.span(1) for found in _NODE_VERSION.finditer(text)] if "ode" in text else []
    for start, end in places:
        fence = stretch_around(note.fences, start)
        if fence or note.prose[start] != " ":
            first, last = line_around(text, start)
            before, version, after = text[first:start], text[start:end], text[end:last]
            above = text[max(0, first - _LEAD) : first]
            terms = _terms(above, before, version, after, text[slice(*fence)] if fence else "")
            if terms and not claims.SINCE_VERSION.pattern.search(before[-40:]):
                yield Claim("version", start, end, terms)


def _terms(above: str, before: str, version: str, after: str, fence: str) -> tuple[str, ...]:
    if toolchain := _TOOLCHAIN.search(before[-40:]):
        heading = above.rpartition("\n#")[2].partition("\n")[0] if "\n#" in f"\n{above}" else ""
        is_required = claims.REQUIRED.pattern.search(f"{heading} {before[-60:]}{version}{after[:20]}")
        is_aside = _ABOUT_OTHER_PROJECTS.search(before[-200:]) or _OF_A_FEATURE.search(
            f"{before[-60:].removesuffix(toolchain[0])}\0{after[:30]}"
        )
        return (TOOLCHAIN, toolchain.lastgroup or "") if is_required and not is_aside else ()
    if claims.CURRENT_VERSION.pattern.search(before[-40:]):
        return () if fence else (CURRENT,)  # in a fence, it is what some run printed
    if own := _own(before, after, fence):
        return () if claims.EXAMPLE_VERSION.pattern.search(above + before + after) else own
    if fence or version.count(".") < 2 or before.endswith(('"', "'")):  # `value` reads a quoted string
        return ()
    names = [*filter(is_compound, _NAME.findall(before) + _NAME.findall(after))]
    return (CONSTANT, *names) if names else ()


def _own(before: str, after: str, fence: str) -> tuple[str, ...]:
    if fence and (variable := _VARIABLE.fullmatch(before)):
        is_script = _INSTALLS.search(fence) and not variable[0].lstrip().startswith("version =")
        return (ASSIGNED, variable[1]) if is_script else ()
    if fence and (dependency := _DEPENDENCY.fullmatch(before)) and dependency[1].lower() != "version":
        return DEPENDED_ON, dependency[1]
    is_code = fence or before.count("`") % 2
    before, after = before.rpartition("`")[2], after.partition("`")[0]
    is_range = before.rstrip("= ").endswith((">", "<", "^", "~"))
    if not is_code or is_range or not _INSTALLS.search(before):
        return ()
    pinned = _PINNED.search(before[-80:])
    return INSTALLED, *([pinned[1]] if pinned else _PACKAGE.findall(f"{before} {after}")[:40])
