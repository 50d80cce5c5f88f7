"""One of several impls that share a symbol, as `Door<Shut>::lock` and `<Log as a::Sink>::flush` name it."""

import re

from stilltrue.codebase.symbols.notation import Spelling, read
from stilltrue.codebase.symbols.symbol import Symbol
from stilltrue.errors import TextError


def narrowed(spelling: str, symbol: Symbol) -> Symbol:
    """The instance that the spelling singles out, or else all of the symbol."""
    try:
        wanted, instances = read(spelling), {each: read(each.name) for each in symbol.narrower()}
    except TextError:
        return symbol
    fitting = [each for each, own in instances.items() if _fits(wanted, own)]
    fitting = [each for each in fitting if instances[each].arguments == wanted.arguments] or fitting
    if len(fitting) > 1:
        fitting = [each for each in fitting if instances[each].names == wanted.names]
    if len(fitting) != 1:
        return symbol
    is_one_of_several = fitting[0].spans != symbol.spans and (
        wanted.arguments or wanted.trait_module or len(wanted.names) > len(symbol.parts)
    )
    return fitting[0] if is_one_of_several or (wanted.arguments and arguments_of(fitting[0])) else symbol


def _fits(wanted: Spelling, own: Spelling) -> bool:
    pattern = re.sub(r"\b_\b", r"[A-Z_]\\w*", re.escape(own.arguments))
    modules = sorted((f"::{wanted.trait_module}", f"::{own.trait_module}"), key=len)
    return (not wanted.arguments or re.fullmatch(pattern, wanted.arguments) is not None) and (
        not wanted.trait_module or modules[1].endswith(modules[0])
    )


def arguments_of(instance: Symbol) -> str:
    """Those of its type, unless all are the impl's own parameters. They are part of what it means."""
    try:
        arguments = read(instance.name).arguments
    except TextError:
        return ""
    return arguments if arguments.strip("<_,>") else ""


def successor(instance: Symbol, old: Symbol, new: Symbol) -> Symbol | None:
    """What became of an instance, where the symbol that it is one of went from `old` to `new`."""
    known = {each.name for each in old.narrower()} - {instance.name}
    had_plain_impl = sum(len(each.spans) for each in old.narrower()) < len(old.spans)
    others = new.narrower() or ([] if had_plain_impl else [new])
    came = [each for each in others if each.name not in known]
    came = [each for each in came if each.name == instance.name] or came
    return came[0] if len(came) == 1 else None
