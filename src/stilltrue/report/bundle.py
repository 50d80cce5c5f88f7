"""Join the page's ES modules into one script, because a page of one file can load none."""

import re
from graphlib import TopologicalSorter
from importlib.resources.abc import Traversable

from stilltrue.patterns import regex

# The only forms that the modules use. Any other is a syntax error in the browser, which the tests catch.
_IMPORT = regex(r'^import (\{[\w\s,]+\}) from "\./(\w+)\.js";$', re.MULTILINE)
_EXPORT = regex(r"^export ((?:const|function) (\w+))", re.MULTILINE)


def bundle(folder: Traversable) -> str:
    """Give each module a scope of its own, and put it after those that it imports."""
    files = sorted((file for file in folder.iterdir() if file.name.endswith(".js")), key=lambda f: f.name)
    sources = {file.name.removesuffix(".js"): file.read_text("utf-8") for file in files}
    imports = {name: [module for _, module in _IMPORT.findall(text)] for name, text in sources.items()}
    scopes = (_scope(name, sources[name]) for name in TopologicalSorter(imports).static_order())
    return "\n".join(['"use strict";', "const modules = {};", *scopes])


def _scope(name: str, source: str) -> str:
    exported = ", ".join(each for _, each in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub(r"const \1 = modules.\2;", source))
    return f"modules.{name} = (() => {{\n{body}return {{ {exported} }};\n}})();"
