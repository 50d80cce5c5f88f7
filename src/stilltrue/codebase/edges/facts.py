"""What one file says, with no knowledge of any other, as plain data that is cached by its content.

Every expression and type becomes a term: a tuple of an operation and its operands, known by its place
in the file's list of terms. A name is looked up by a key, whose first character keeps apart the names
that a language does: `x` for a value, `:x` for a type or module, `.x` for a field that is no method.
"""

from typing import Any, NamedTuple

Term = tuple[Any, ...]
Scope = tuple[int, dict[str, int], list[int]]  # parent, names, and what it takes all names from
Lookup = tuple[str, str]  # of a key in a file: the path and the key, either of which may be ANY
Callers = dict[str, list[str | None]]  # the wanted symbols of some files. None is the file itself
ANY = "\0"
KEYS = "\1"  # as a key, it asks which keys the file exports

UNKNOWN = 0  # the first term of every file
NO_SYMBOL = -1

NAME = 1  # scope, key
MEMBER = 2  # owner, key
CALL = 3  # callee, arguments
APPLY = 4  # generic type or function, type arguments, (name, type) pairs
INSTANCE = 5  # a value of this type
STATIC = 6  # the type of this value
ITEM = 7  # tuple, position, and the term to take if it is no tuple
CONTENT = 8  # the first type argument of this value, if its type has this name or the name is empty
EITHER = 9  # terms: one of them, as in a union or the branches of an `if`
ALL = 10  # terms: all at once, as in an intersection, a list of bounds or overloads
FIRST = 11  # terms: the first that is known
MODULE = 12  # whatever the language needs to find it
SCOPE = 13  # scope: a module that is written inside this file
NAMED = 14  # symbol, term
FUNCTION = 15  # see Signature
TYPE = 16  # name, symbol, scope of members, variables, variable for `Self`, bases, whether an interface
ALIAS = 17  # variables, type
VARIABLE = 18  # name, bounds, default
PARAMETER = 19  # callee, position or name, the arguments before it: the type that is expected there
PAYLOAD = 20  # constructor, position or name, the value that a pattern takes apart
THROUGH = 21  # trait, key, the value whose implementation is meant
NARROWED = 22  # a declared type, and the value that was given, which counts if it is of one of our types
WITHOUT = 23  # a union, and a type that a test has ruled out
INHERITED = 24  # `self`, and the key of the member that `super` means

# Each operand is a term (t), several (T), pairs of a name and a term (P), a symbol (y), a scope that others
# can look into (s), one in which a name is looked up (n), or plain data (-), as all of a MODULE's are.
OPERANDS = {
    NAME: "n-",
    CALL: "tT",
    APPLY: "tTP",
    SCOPE: "s",
    NAMED: "yt",
    FUNCTION: "TtT---",
    TYPE: "-ysTtT-",
    ALIAS: "Tt",
    VARIABLE: "-Tt",
    PARAMETER: "t-T",
    **dict.fromkeys((INSTANCE, STATIC), "t"),
    **dict.fromkeys((MEMBER, CONTENT, INHERITED), "t-"),
    **dict.fromkeys((ITEM, PAYLOAD, THROUGH), "t-t"),
    **dict.fromkeys((NARROWED, WITHOUT), "tt"),
    **dict.fromkeys((EITHER, ALL, FIRST), "T"),
}

# The flags of a signature.
METHOD = 1  # it has a receiver
GETTER = 2
VARIADIC = 4
PROTOTYPE = 8  # its body is elsewhere
INTERNAL = 16  # other files cannot link to it
CLOSURE = 32  # its body is part of the function that it is written in


class Signature(NamedTuple):
    parameters: tuple[int, ...]  # less the receiver
    result: int
    variables: tuple[int, ...] = ()
    names: tuple[str, ...] = ()
    required: int = 0
    flags: int = 0


class Facts(NamedTuple):
    # Full name, parts, kind, line of the name, first line, last line, and the symbol that owns it.
    symbols: list[tuple[str, tuple[str, ...], str, int, int, int, int]]
    terms: list[Term]
    scopes: list[Scope]
    # Calling symbol, callee, arguments, name, line. With no arguments it is a call only of a getter.
    calls: list[tuple[int, int, tuple[int, ...] | None, str, int]]
    imports: list[int]
    extensions: list[tuple[int, int, int]]  # a type, a scope of further members, the trait that they are for
    shares: list[tuple[str, int]]  # a package that spans files, and the scope that this file adds to it
    getters: list[int]  # symbols
    modules: list[int]  # its MODULE terms
