"""Write a function's new parameters in the style in which a sentence shows its old ones."""

import re

from stilltrue.patterns import regex
from stilltrue.prose.fixes import Rewrite
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.parameters import Brackets, Parameter, brackets_after, parameter_in

_LONGEST_PARAMETER, _LONGEST_RESULT = 80, 400
_RESULT = regex(r"\s*(?:->|→|:|=>)?\s*((?:[^{;=\n]|=(?!>)(?=[^{;\n]*>))*?)\s*(?::\s*\n|where\b|[{;=\n]|\Z)")
_MODIFIERS = regex(r"^(?:(?:mut|private|public|protected|readonly) )+|^_(?=[a-z])")


def signature_rewrites(mention: Mention, name: str, before: str, now: str) -> list[Rewrite]:
    """Rewrite the mention's parameters, and its result if that changed. `before` and `now` are code."""
    shown, had, has = (brackets_after(name, code) for code in (mention.text, before, now))
    if not shown or not had or not has or (pieces := _pieces(shown, had, has)) is None:
        return []
    comma = "," if "," in mention.text and ", " not in mention.text else ", "
    rewrites = [(mention.start + shown.start, mention.start + shown.end, comma.join(pieces))]
    said, old, new = (
        _RESULT.match(code, each.end + 1, each.end + _LONGEST_RESULT)
        for code, each in ((mention.text, shown), (before, had), (now, has))
    )
    if not said or not said[1] or (old and new and old[1] == new[1]):
        return rewrites
    if not old or not new or not new[1] or _words(said[1]) != _words(old[1]):
        is_still_true = new and _words(said[1]) <= _words(new[1])
        return rewrites if is_still_true else []
    return [*rewrites, (mention.start + said.start(1), mention.start + said.end(1), new[1])]


def _words(code: str) -> set[str]:
    return set(re.findall(r"\w+", code))


def _pieces(shown: Brackets, had: Brackets, has: Brackets) -> list[str] | None:
    """What to write between the commas. A parameter that is as it was keeps the sentence's own words."""
    pairs = [*zip(shown.parameters, had.parameters, strict=False)]
    as_shown = {old.text: ours.text for ours, old in pairs}
    declared = has.parameters
    if len(pairs) < len(had.parameters):  # it leaves out what is optional
        names = {old.name for _, old in pairs}
        while declared and declared[-1].is_optional and declared[-1].name not in names:
            declared.pop()
    shows_self = not parameter_in(shown.pieces[0]) and shown.pieces[0] not in "*/"
    pieces = []
    for piece in has.pieces:
        if (parameter := parameter_in(piece)) is None:
            is_shown = piece in shown.pieces or not had.pieces.count(piece) if piece in "*/" else shows_self
            pieces += [piece] if is_shown else []
        elif parameter in declared:
            pieces.append(as_shown.get(piece) or _in_style(parameter, pairs))
    if pieces[-1:] == ["*"]:
        pieces.pop()
    return (
        pieces
        if all(0 < len(each) <= _LONGEST_PARAMETER or each in shown.pieces for each in pieces)
        else None
    )


def _in_style(new: Parameter, pairs: list[tuple[Parameter, Parameter]]) -> str:
    """Spell a parameter as the sentence spelled its namesake, or else as it spelled the others."""
    models = [pair for pair in pairs if pair[1].name == new.name] or pairs
    has_colons = any(old.name != _undefaulted(old) for _, old in pairs) or new.name != _undefaulted(new)
    typed = [ours for ours, old in models if len(old.words) > 1]
    if typed and all(
        len(ours.words) > 1 and (ours.name != _undefaulted(ours) or not has_colons) for ours in typed
    ):
        text = _undefaulted(new)
    elif has_colons:
        is_by_type = all(
            not ours.words & _words(old.name.replace("?", "").strip("_")) for ours, old in models
        )
        text = _undefaulted(new).partition(":")[2].strip() if is_by_type else new.name
    elif any(" " in ours.text for ours, _ in models):  # Go's `a, b string` leaves only some types out
        text = _undefaulted(new)
    else:  # Go has the name before the type, and C after it
        ours, old = models[0]
        text = new.name.split()[0 if ours.words <= _words(old.name.split()[0]) else -1]
        text = text if " " not in new.name else text.lstrip("*&")
    if new.name[:1] in "{[" and text == new.name:  # taken apart on the spot, so it has no name to give
        text = re.sub(r"\s*=[^,}]*|,(?=\s*\})", "", _undefaulted(new).rpartition("}")[0] + "}")
    text, shown = _MODIFIERS.sub("", text), " ".join(ours.text for ours, _ in pairs)
    optional = [ours for ours, old in pairs if old.is_optional and not old.text.startswith(("*", "..."))]
    if not new.default:
        return text.replace("?", "") if optional and "?" not in shown else text
    if re.search(r"\w\?", shown):
        return re.sub(r"^\w+", r"\g<0>?", text)
    if optional and not any(ours.default for ours in optional):
        return text
    is_spaced = " =" in shown or ("=" not in shown and ":" in text)
    return text + (" = " if is_spaced else "=") + new.default[1:].strip()


def _undefaulted(parameter: Parameter) -> str:
    return parameter.text.removesuffix(parameter.default).strip()
