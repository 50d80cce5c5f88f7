"""How the members of a Rust `impl` block are named."""

import re
from collections.abc import Iterable

from tree_sitter import Node

from stilltrue.codebase.languages.rules import Scope, name_text
from stilltrue.codebase.languages.rust_macros import code_in


def _base_name(node: Node) -> str:
    """`Queue` for `&'a mut queue::Queue<T>`."""
    inner = {"generic_type": "type", "reference_type": "type", "pointer_type": "type"}
    inner |= {"scoped_type_identifier": "name", "scoped_identifier": "name", "dynamic_type": "trait"}
    while True:
        if node.type == "bounded_type":
            node = node.children[0]
        elif node.type in inner and (child := node.child_by_field_name(inner[node.type])):
            node = child
        else:
            return name_text(node)


def _trait_name(node: Node) -> str:
    """With its type arguments, which tell `From<A>` from `From<B>`."""
    arguments = node.child_by_field_name("type_arguments")
    types = [name_text(a) for a in code_in(arguments) if a.is_named and a.type != "lifetime"]
    # No lifetimes, and one module at most: `std::io::Error` is `io::Error`.
    plain = re.sub(r"'\w+[ ,]?|\b(?:\w+::)+(?=\w+::)|\b(?:crate|super|self)::", "", ", ".join(types))
    return _base_name(node) + (f"<{plain}>" if plain else "")


def impl(node: Node, scope: Scope) -> Iterable[Scope]:
    target, trait, body = map(node.child_by_field_name, ("type", "trait", "body"))
    if not target or not body:
        return
    owners = (*scope.owners, _base_name(target))
    instance = "::".join([*scope.owners, _module(target) + owners[-1]]) + _arguments(target, node)
    if not trait:
        yield Scope(body, owners, "type", instance=instance)
        return
    borrow = ""
    if target.type == "reference_type":
        borrow = "&mut " if any(child.type == "mutable_specifier" for child in target.children) else "&"
    name = _trait_name(trait)
    label = f"<{borrow}{'::'.join(owners)} as {name}>"
    yield Scope(body, owners, "type", name, label, instance=f"<{borrow}{instance} as {_module(trait)}{name}>")


def _module(node: Node) -> str:
    """`fmt::` for `&crate::fmt::Display`."""
    path = re.match(
        r"(?:&(?:'\w+ ?)?(?:mut )?)?(?:::)?(?:(?:crate|super|self)::)*((?:\w+::)*)", name_text(node)
    )
    return path[1] if path else ""


def _arguments(target: Node, impl: Node) -> str:
    """`<_,Shut>` for `impl<T> Door<'a, T, state::Shut>`."""
    while target.type == "reference_type" and (inner := target.child_by_field_name("type")):
        target = inner
    arguments = target.child_by_field_name("type_arguments")
    if not arguments:
        return ""
    own = {
        name_text(name)
        for each in code_in(impl.child_by_field_name("type_parameters"))
        if (name := each.child_by_field_name("name"))
    }
    written = "".join(name_text(part) for part in code_in(arguments))
    return re.sub(
        r"\w+",
        lambda word: "_" if word[0] in own else word[0],
        re.sub(r"'\w+[ ,]?|\w+::|,(?=>)", "", written),
    )
