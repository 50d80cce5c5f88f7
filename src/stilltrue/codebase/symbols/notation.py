"""Take apart a symbol's name as a person or a SCIP indexer wrote it."""

import re
from functools import lru_cache
from typing import NamedTuple

from stilltrue.codebase.symbols.symbol import KINDS
from stilltrue.errors import TextError
from stilltrue.patterns import regex

MAX_SPELLING_LENGTH = 2000

_KEYWORDS: dict[str, str | None] = {kind: kind for kind in KINDS}
_KEYWORDS |= {"mod": "module", "namespace": "module"}
_KEYWORDS |= dict.fromkeys(("fn", "def", "func", "method"), "function")
_KEYWORDS |= dict.fromkeys(("struct", "enum", "union", "trait", "class", "interface"), "type")
_KEYWORDS |= dict.fromkeys(("const", "static", "let", "var"), None)  # in JavaScript, often a function
_MODIFIERS = regex(r"^(?:(?:pub(?:\([\w: ]+\))?|async|unsafe|export|const(?= +(?:fn|unsafe) )) +)+")
_BRACKETS = {"<": ">", "(": ")", "[": "]"}
# Nearly every spelling, which is quick to take apart.
_PLAIN_NAMES, _PLAIN_SEPARATOR = regex(r"\w+(?:(?:::|\.)\w+)*", re.ASCII), regex(r"(::|\.)")

_SCIP = regex(r"(?:(?:\S|  )+ ){4}(?=\S)")
_SCIP_NAME = r"(?:[\w+$-]+|`(?:[^`]|``)+`)"
_DESCRIPTOR = regex(rf"({_SCIP_NAME})(/|#|\([\w+$-]*\)\.|\.|:|!)|\[({_SCIP_NAME})\]")
_QUOTED = regex(r"""(['"])(.*?)\1(?=[.#(]|$)""")
# C++ operators, Ruby operators, then plain names.
_NAME = regex(
    r"operator\b\s*(?:\(\)|\[\]|[-+*/%^&|~!=<>,]+|\"\"\s*\w+)|operator\s+\w[^(]*"
    r"|(?:\[\]=?|[-+*/%^&|~!=<>]+@?|`)(?=$|\([^()]*\)$)"
    r"|(?:r#|[#~]|@@?)?(?:[\w$-]|[^\x00-\x7f])+(?:[?=]|!(?![.:]))?"
)


class Spelling(NamedTuple):
    names: tuple[str, ...]  # the module prefix, the owners, then the symbol's own name
    separators: tuple[str, ...] = ()  # between them
    kind: str | None = None  # as demanded by `field Queue::len`
    keyword: str = ""
    trait: str | None = None
    borrow: str = ""  # the `&` of `<&Queue as IntoIterator>::into_iter`
    call: str = ""  # `()`, with any parameters
    namespaces: int | None = None  # of a SCIP string: how many of the names are modules
    arguments: str = ""  # the owner's, with no space, lifetime or module: `<u8>`
    trait_module: str = ""


@lru_cache(maxsize=4096)
def read(spelling: str) -> Spelling:
    text = spelling.strip()
    if len(text) <= MAX_SPELLING_LENGTH and _PLAIN_NAMES.fullmatch(text):
        parts = _PLAIN_SEPARATOR.split(text)
        return Spelling(tuple(parts[::2]), tuple(parts[1::2]))
    if len(text) > 2 and text[0] == text[-1] == "`":
        text = text[1:-1]
    found = None
    if len(text) <= MAX_SPELLING_LENGTH:
        found = (text.count(" ") >= 4 and _read_scip(text)) or _read_path(text)
    if not found or not all(found.names):
        raise TextError(f"cannot read {spelling[:80]!r} as a symbol; write it like `drain` or `Queue::drain`")
    return found


def _read_path(text: str) -> Spelling | None:
    keyword, _, rest = (text := _MODIFIERS.sub("", text)).partition(" ")
    if keyword in _KEYWORDS and rest:
        found = _read_names(rest.lstrip())
        return found and found._replace(kind=_KEYWORDS[keyword], keyword=f"{keyword} ")
    return _read_names(text)


def _read_names(text: str) -> Spelling | None:
    # Go writes an import path before the package, and a receiver as `(*Queue)`.
    text = re.sub(r"^(?:[\w.@-]+/)+(?=\w)", "", text).removeprefix("::")
    text = re.sub(r"(?:^|(?<=\.))\((?:\w+ )?\*?(\w+)(?:\[[\w, ]*\])?\)(?=\.)", r"\1", text)
    names: list[str] = []
    separators: list[str] = []
    trait, borrow, call, at = None, "", "", 0
    arguments = module = ""
    while True:
        if name := _NAME.match(text, at):
            names.append(re.sub(r"(?<=^operator)\s+(?!\w)", "", name[0].strip()))
            at = name.end()
        elif quoted := _QUOTED.match(text, at):
            names.append(quoted[2] if re.fullmatch(r"[\w$-]+", quoted[2]) else f"'{quoted[2]}'")
            at = quoted.end()
        elif (end := _group_end(text, at)) is None:
            return None
        elif text[at] == "<":
            target, _, implemented = text[at + 1 : end - 1].partition(" as ")
            borrow, owners = _type_path(target)
            names += owners
            separators += ["::"] * (len(owners) - 1)
            trait, at = _trait(implemented) if implemented else None, end
            arguments = "".join(target.partition("<")[1:]) if owners[-1].isidentifier() else ""
            module = implemented.partition("<")[0].strip().rpartition("::")[0]
        else:
            names.append(text[at:end])
            at = end
        while text.startswith(("<", "::<", "["), at) and (
            end := _group_end(text, at + 2 * (text[at] == ":"))
        ):
            if text[at] == ":" and " as " in text[at:end]:
                break
            arguments, at = text[at:end].lstrip(":") if text.startswith("::", end) else arguments, end
        if text.startswith("(", at) and (end := _group_end(text, at)):
            call, at = text[at:end], end
        # A pasted signature goes on with its result.
        if at == len(text) or (call and text.startswith((" -> ", ": "), at)):
            found = Spelling(tuple(names), tuple(separators), trait=trait, borrow=borrow, call=call)
            return found._replace(arguments=plain_type(re.sub(r"\w+::", "", arguments)), trait_module=module)
        separator = next((mark for mark in ("::", ".", "#", "->", ":") if text.startswith(mark, at)), None)
        if separator is None:
            return None
        separators.append(separator)
        call, at = "", at + len(separator)


def _group_end(text: str, start: int) -> int | None:
    """Just past the bracket that closes the one at `start`."""
    opening = text[start : start + 1]
    if opening not in _BRACKETS:
        return None
    depth = 0
    for at in range(start, len(text)):
        depth += (text[at] == opening) - (text[at] == _BRACKETS[opening] and text[at - 1 : at + 1] != "->")
        if depth == 0:
            return at + 1
    return None


def _type_path(text: str) -> tuple[str, list[str]]:
    """`&mut ` and `queue`, `Queue` for `&'a mut queue::Queue<T>`."""
    text = re.sub(r"'\w+\s*|\bdyn\s+", "", text.strip())
    bare = re.sub(r"^&\s*(mut\s+)?", "", text)
    borrow = "" if bare == text else "&mut " if "mut" in text[: -len(bare)] else "&"
    bare = re.sub(r"^\*\s*(?:const|mut)\s+", "", bare)
    path = re.match(r"[\w:#]+(?=\s*(?:[<+]|$))", bare)
    return borrow, path[0].removesuffix("::").split("::") if path else [bare]


def plain_type(text: str) -> str:
    """Without lifetimes, spaces and trailing commas, so that `(&'a A, B)` is `(&A,B)`."""
    return re.sub(r"'\w+\s*,?|\bdyn\b|\s|,(?=\s*[>)])", "", text).replace("<>", "")


def _trait(text: str) -> str:
    """Without its module, its lifetimes and its spaces."""
    name, bracket, arguments = text.partition("<")
    arguments = re.sub(r"'\w+\s*,?|\s", "", bracket + arguments)
    return name.strip().rpartition("::")[2] + arguments.replace("<>", "")


def _read_scip(text: str) -> Spelling | None:
    package = _SCIP.match(text)
    if not package:
        return None
    names: list[str] = []
    impl: list[str] = []
    namespaces, mark, at = 0, "", package.end()
    while at < len(text):
        descriptor = _DESCRIPTOR.match(text, at)
        if not descriptor:
            return None
        at = descriptor.end()
        name = descriptor[1] or descriptor[3]
        name = name[1:-1].replace("``", "`") if name.startswith("`") else name
        if descriptor[3]:
            impl.append(name)
            if names[-1:] == ["impl"]:
                names[-1] = _type_path(name)[1][-1]
            continue
        mark = descriptor[2]
        names.append(re.sub(r"^<[gs]et>", "", name))
        namespaces += mark == "/" and at < len(text)
    if not names:
        return None
    if names[-1] in ("<constructor>", "<init>") and len(names) > 1:
        names[-1] = "constructor" if names[-1] == "<constructor>" else names[-2]
    return Spelling(
        tuple(names),
        ("",) * (len(names) - 1),
        kind={"#": "type", "!": "macro", ".": "term", "/": "module"}.get(mark),
        trait=_trait(impl[1]) if len(impl) > 1 else None,
        borrow=_type_path(impl[0])[0] if impl else "",
        call="()" if mark.startswith("(") else "",
        namespaces=namespaces,
    )
