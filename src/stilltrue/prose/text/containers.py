"""Open the containers that CommonMark takes for code or HTML, though their readers see prose in them."""

from stilltrue.patterns import regex
from stilltrue.vault.markdown import blocks
from stilltrue.vault.stretches import replace_stretches

_SIGN = regex(r"<code|!!! |\?\?\?\+? |=== \"|```ad-|~~~ad-|>\r?\n[^\n`]*`[^`]")
# An admonition or a tab of MkDocs indents its text by four, as a list item may.
_ADMONITION = regex(r"(?m)^[ \t]*(?P<sign>!!! |\?\?\?\+? |===[!+]? (?=\"))")
_CODE_TAG = regex(r"<code(?: [^<>\n]*)?>(?P<code>[^<>`\n]+)</code>")
_ADMONITION_FENCE = regex(r"[ \t>]*(?P<opening>[`~]{3,}ad-.*)")
_HTML_WITH_PROSE = regex(r"[ \t]*</?(?!(?i:pre|script|style|textarea)\b)[A-Za-z]")
_TAG = regex(r"</?(?!code\b)[A-Za-z][^<>\n]*>")
_FILLER = "\u200b"  # neither a letter nor a space, so it joins no word and indents no line


def with_containers_open(text: str, start: int) -> str:
    """The text at the same offsets, with admonitions, tabs, HTML and `<code>` turned into plain Markdown."""
    if not _SIGN.search(text, start):
        return text
    cuts: list[tuple[int, int, str]] = []
    for first, last in blocks.opaque_blocks(text, start):
        if fence := _ADMONITION_FENCE.match(text, first, last):
            closing = text.rfind("\n", first, last - 1) + 1
            edges = (fence.span("opening"), (closing, closing + len(text[closing:last].rstrip())))
            cuts += [(begin, end, " " * (end - begin)) for begin, end in edges if closing > first]
        elif _HTML_WITH_PROSE.match(text, first, last) and text.find("<pre", first, last) < 0:
            cuts += [(*tag.span(), _FILLER * len(tag[0])) for tag in _TAG.finditer(text, first, last)]
    text = replace_stretches(text, cuts)
    admonitions = blocks.unfenced_matches(_ADMONITION, text, start)
    cuts = [(*each.span("sign"), "-   ".ljust(len(each["sign"]), _FILLER)) for each in admonitions]
    for tag in blocks.unfenced_matches(_CODE_TAG, text, start):
        opening = "`".rjust(tag.start("code") - tag.start(), _FILLER)
        cuts.append((*tag.span(), f"{opening}{tag['code']}`".ljust(len(tag[0]), _FILLER)))
    return replace_stretches(text, cuts)
