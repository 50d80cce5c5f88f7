"""The flags and subcommands that source declares, for clap, click, typer, argparse, commander and Go.

Each comes with the rest of its declaration, by which it is known again under another name.
"""

import re
from collections.abc import Iterator

from stilltrue.codebase.literals.groups import QUOTED, enum_variants
from stilltrue.patterns import matches_at, regex

Declared = dict[str, str]

_REST = r"(?=(?P<rest>[^\n]*(?:\n[^\n]*)?))"
_CLAP_FIELD = regex(
    rf'#\[(?:arg|clap|structopt)\((?P<settings>(?:{QUOTED}|[^#"])*?)\)\]\s*(?:#\[.*\]\s*)*+'
    r"(?:pub(?:\(\w+\))? )?(?:r#)?(?P<field>\w+)\s*:(?P<type>[^\n]*)"
)
_CLAP_LONG = regex(r'\blong\b(?:\s*[=(]\s*"(?:--)?([\w-]+)")?')
_CLAP_ENUM = regex(
    rf'#\[derive\([^)]*\b(?:Subcommand|Parser|StructOpt)\b(?:{QUOTED}|[^{{;"])*?\benum \w+[^{{;]*\{{'
)
_CLAP_NAME = regex(r'\bname\s*=\s*"([\w-]+)"')
_OPTION_CALL = regex(
    r"""(?:add_argument|[oO]ption)\(\s*(?:[\w.]+,\s*|"[^-"\n][^"\n]*",\s*)?"""
    rf"""(?P<names>(?:["'`]-[^"'`\n]*["'`],?\s*)+){_REST}"""
)
_TYPER_OPTION = regex(rf"""\b(?P<name>\w+)\s*:[^=\n(]*(?:=\s*)?typer\.Option\((?![^()]*["']--){_REST}""")
_NAMED_FLAG = regex(
    r"(?:\.long\(|(?:[fF]lags?(?:Set)?(?:\(\))?|\bfs)\."
    r"(?:Bool|String|U?[iI]nt|Float|Duration|Count|Func|Text|Var)\w*\((?:&?[\w.]+,\s*)?)"
    rf'"(?P<name>[\w-]+)"{_REST}'
)
_NAMED_COMMAND = regex(
    r"""(?:\badd_parser\(|\.command\(|\.group\((?=[^\n]*\)\s*(?:@|def))|\.subcommand\(\s*(?:\w+::)+\w+\("""
    r"""|\badd_(?:command|typer)\([\w.]+,|\baddCommand\(\s*new Command\(|\bNewFlagSet\(|\bUse:)"""
    rf"""\s*(?:name=)?["'`](?P<name>[a-z][\w:-]*)[ "'`]{_REST}"""
)
_DECORATED_COMMAND = regex(
    r"""@[\w.]+\.(?:command|group)\((?!\s*["'])(?![^()]*\bname=)(?s:.){0,4000}?\bdef (?P<name>\w+)""" + _REST
)
# A pattern is tried only where it may start, which is far quicker to find.
_FLAG_STARTS = (".long(", "flag", "Flag", "fs.")
_OPTION_STARTS = ("add_argument(", "option(", "Option(")
_COMMAND_STARTS = ("add_", ".command(", ".group(", ".subcommand(", "addCommand(", "NewFlagSet(", "Use:")
# Code that declares any has one of these.
FLAG_SIGNS = (*_FLAG_STARTS, *_OPTION_STARTS, "#[")
COMMAND_SIGNS = (*_COMMAND_STARTS, "#[derive(")


def kebab(name: str) -> str:
    """The name as a parser of command lines derives it from that of a field, a variant or a function."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", "-", name).lower()


def flags(code: str) -> Declared:
    """The long flags, without their dashes."""
    found = {each["name"]: each["rest"] for each in matches_at(_FLAG_STARTS, _NAMED_FLAG, code)}
    for call in matches_at(_OPTION_STARTS, _OPTION_CALL, code):
        found |= dict.fromkeys(re.findall(r"--(\w[\w-]*)", call["names"]), call["rest"])
    for option in _TYPER_OPTION.finditer(code) if "typer.Option(" in code else ():
        found[kebab(option["name"])] = option["rest"]
    for field in _CLAP_FIELD.finditer(code):
        if long := _CLAP_LONG.search(field["settings"]):
            found[long[1] or kebab(field["field"])] = _CLAP_LONG.sub("", field["settings"]) + field["type"]
    return found


def subcommands(code: str) -> Declared:
    found = {each["name"]: each["rest"] for each in matches_at(_COMMAND_STARTS, _NAMED_COMMAND, code)}
    for each in _DECORATED_COMMAND.finditer(code):
        # Click leaves such an ending out of the name.
        found[re.sub(r"-(?:command|cmd|group|grp)$", "", kebab(each["name"]))] = each["rest"]
    return found | dict(_clap_subcommands(code))


def _clap_subcommands(code: str) -> Iterator[tuple[str, str]]:
    for enum in _CLAP_ENUM.finditer(code):
        for attributes, name, fields in enum_variants(code, enum.end()):
            named = _CLAP_NAME.search(attributes)
            yield named[1] if named else kebab(name), fields
