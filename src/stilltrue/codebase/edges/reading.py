"""From a syntax tree to facts: the part that all languages share."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from sys import intern
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import NO_SYMBOL, UNKNOWN, Facts, Signature, Term

if TYPE_CHECKING:
    from tree_sitter import Node

    from stilltrue.codebase.symbols.syntax import ParsedSource

Handler = TypeVar("Handler", bound=Callable[..., int | None])


def reads(node_types: str) -> Callable[[Handler], Handler]:
    """Marks the method of a reader that takes these nodes. It returns their term, if they have one."""

    def mark(handler: Handler) -> Handler:
        vars(handler).setdefault("node_types", []).extend(node_types.split())
        return handler

    return mark


def word(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if not child.is_extra or child.is_error] if node else []


class Reader:
    """Walks one file. A node that no method takes has no term, and its children are read in turn."""

    contextual: ClassVar[frozenset[str]] = frozenset()  # nodes whose type depends on what is expected
    _handlers: ClassVar[dict[str, Callable[[Any, Node], int | None]]] = {}

    def __init_subclass__(cls) -> None:
        own = {kind: method for method in vars(cls).values() for kind in getattr(method, "node_types", ())}
        cls._handlers = cls._handlers | own

    def __init__(
        self,
        parsed: ParsedSource,
        symbols_by_byte: dict[int, int],
        facts: Facts,
        wanted: Collection[int] | None,
    ) -> None:
        """Where only the calls that some symbols make are `wanted`, it may skip the bodies of others."""
        self.parsed, self.symbols_by_byte, self.facts = parsed, symbols_by_byte, facts
        self._wanted = wanted
        self._wanted_bytes = [at for at, symbol in symbols_by_byte.items() if symbol in (wanted or ())]
        self._known: dict[Term, int] = {}
        self._standard: dict[tuple[str, tuple[int, ...]], int] = {}
        self._outer: list[tuple[int, dict[str, int], int, int]] = []
        self.scope = 0
        self.locals: dict[str, int] = {}  # what each variable holds at this point of the code
        self.caller = NO_SYMBOL
        self.this = self.expected = self.result = UNKNOWN
        self.returns: list[int] = []
        self.lines_before = self.bytes_before = 0  # of a piece of the file that is parsed by itself
        self.begin()

    @staticmethod
    def hollowed(source: bytes, wanted: str) -> bytes | None:
        """The source less the bodies that it would skip, if their layout tells. `wanted` lists names."""
        return None

    def begin(self) -> None:
        """Set up the scopes of the file."""

    def read(self, node: Node | None) -> int:
        if node is None:
            return UNKNOWN
        if handler := self._handlers.get(node.type):
            return handler(self, node) or UNKNOWN
        for child in node.named_children:
            self.read(child)
        return UNKNOWN

    def field(self, node: Node, name: str) -> int:
        return self.read(node.child_by_field_name(name))

    def read_all(self, node: Node | None) -> tuple[int, ...]:
        return tuple([self.read(child) for child in parts(node)])

    def last(self, node: Node) -> int:
        """The term of the last child."""
        return (UNKNOWN, *self.read_all(node))[-1]

    def expecting(self, expected: int, node: Node | None) -> int:
        self.expected = expected if node and node.type in self.contextual else UNKNOWN
        term = self.read(node)
        self.expected = UNKNOWN
        return term

    def take_expected(self) -> int:
        expected, self.expected = self.expected, UNKNOWN
        return expected

    def term(self, *term: Any) -> int:
        terms = self.facts.terms
        at = self._known.setdefault(term, len(terms))
        if at == len(terms):
            terms.append(term)
        return at

    def fresh(self, *term: Any) -> int:
        """A term with an identity of its own, which may be replaced once more is known."""
        self.facts.terms.append(term)
        return len(self.facts.terms) - 1

    def name(self, key: str) -> int:
        local = self.locals.get(key)
        return self.term(f.NAME, self.scope, intern(key)) if local is None else local

    def member(self, owner: int, key: str) -> int:
        return owner and self.term(f.MEMBER, owner, intern(key))

    def instance(self, kind: int, *arguments: int) -> int:
        return kind and self.term(f.INSTANCE, self.term(f.APPLY, kind, arguments, ()) if arguments else kind)

    def standard(self, name: str, *arguments: int) -> int:
        """A value of a type of the language itself, whatever this file calls by that name."""
        if (name, arguments) not in self._standard:
            self._standard[name, arguments] = self.instance(self.term(f.NAME, -1, name), *arguments)
        return self._standard[name, arguments]

    def result_of(self, callee: int, *arguments: int) -> int:
        return callee and self.term(f.CALL, callee, arguments)

    def several(self, operation: int, terms: Iterable[int]) -> int:
        known = tuple(dict.fromkeys(filter(None, terms)))
        return self.term(operation, known) if len(known) > 1 else known[0] if known else UNKNOWN

    def function(self, signature: Signature) -> int:
        return self.term(f.FUNCTION, *signature)

    def arguments(self, callee: int, nodes: Iterable[Node]) -> tuple[int, ...]:
        terms: list[int] = []
        for node in nodes:
            if callee and node.type in self.contextual:
                terms.append(self.expecting(self.term(f.PARAMETER, callee, len(terms), tuple(terms)), node))
            else:
                terms.append(self.read(node))
        return tuple(terms)

    def call(self, callee: int, arguments: tuple[int, ...] | None, name: Node) -> int:
        """Record a call, and give its result."""
        own = "" if name.named_child_count else intern(word(name))
        line = name.start_point[0] + self.lines_before + 1
        self.facts.calls.append((self.caller, callee, arguments, own, line))
        return callee if arguments is None else self.result_of(callee, *arguments)

    def new_scope(self, parent: int, *globs: int) -> int:
        self.facts.scopes.append((parent, {}, list(globs)))
        return len(self.facts.scopes) - 1

    def names(self, scope: int | None = None) -> dict[str, int]:
        return self.facts.scopes[self.scope if scope is None else scope][1]

    def bind(self, key: str, term: int, scope: int | None = None, twins: int = f.ALL) -> None:
        """`twins` says what two definitions of one name are to each other."""
        names = self.names(scope)
        if known := names.get(key):
            earlier = self.facts.terms[known]
            term = self.several(twins, (*(earlier[1][:50] if earlier[0] == twins else (known,)), term))
        names[key] = term

    def glob(self, source: int, scope: int | None = None) -> None:
        self.facts.scopes[self.scope if scope is None else scope][2].append(source)

    def symbol(self, name: Node | None) -> int:
        return self.symbols_by_byte.get(name.start_byte + self.bytes_before, NO_SYMBOL) if name else NO_SYMBOL

    def named(self, name: Node | None, term: int) -> int:
        symbol = self.symbol(name)
        return term if symbol == NO_SYMBOL else self.term(f.NAMED, symbol, term)

    def variable(self, name: str, *bounds: int, default: int = UNKNOWN) -> int:
        return self.fresh(f.VARIABLE, name, bounds, default)

    def constrain(self, variable: int, *bounds: int) -> None:
        operation, *rest = self.facts.terms[variable]
        if operation == f.VARIABLE:
            self.facts.terms[variable] = operation, rest[0], rest[1] + bounds, rest[2]

    def declare_type(
        self,
        name: Node | None,
        members: int,
        variables: tuple[int, ...] = (),
        bases: Iterable[int] = (),
        is_interface: bool = False,
    ) -> tuple[int, int]:
        """The type, and the value that stands for `self` inside it."""
        this = self.variable("Self")
        shape = word(name), self.symbol(name), members, variables, this, tuple(bases), is_interface
        kind = self.fresh(f.TYPE, *shape)
        self.constrain(this, self.instance(kind, *variables))
        return self.named(name, kind), this

    def inside(self, name: Node | None = None, scope: int | None = None) -> Self:
        """For `with`: a block, or the definition of this name. What it declares and sets ends with it."""
        self._outer.append((self.scope, self.locals, self.caller, self.this))
        self.locals = self.locals.copy()
        if scope is not None:
            self.scope = scope
        if name and (symbol := self.symbol(name)) != NO_SYMBOL:
            self.caller = symbol
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        self.scope, self.locals, self.caller, self.this = self._outer.pop()

    def body(self, node: Node | None, result: int) -> int:
        """Read a function's body, and give what it returns."""
        outer = self.returns, self.result
        self.returns, self.result = [], result
        last = self.expecting(result, node)
        returned = self.several(f.EITHER, (last, *self.returns))
        self.returns, self.result = outer
        return returned

    def declared_body(self, node: Node | None, result: int) -> None:
        """The same for a function that declares its result, so that no other code may need its body."""
        if node and self._wanted is not None and self.caller not in self._wanted:
            inside = range(node.start_byte + self.bytes_before, node.end_byte + self.bytes_before)
            if not any(at in inside for at in self._wanted_bytes) and not self.reaches_out(node.text or b""):
                return
        self.body(node, result)

    def reaches_out(self, body: bytes) -> bool:
        """Whether this function's body may import, or declare or set what code outside it can see."""
        return False
