"""Which mentions name a known piece of code. The edit hook asks this without loading the rules of doubt."""

from stilltrue.codebase.tracking.location import CodeLocation
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import name_parts


def naming(mentions: list[Mention], code: CodeLocation) -> list[Mention]:
    """The mentions that name this symbol or file. Here a plain word does, as the code is known."""
    if code.symbol is None:
        return [
            each for each in mentions if each.file and f"/{code.path}".endswith("/" + each.file.strip("./"))
        ]
    known = f"{code.path.replace('-', '_')} {code.symbol.name}".lower()
    parts = ((each, name_parts(each.name)) for each in mentions)
    # What stands before a dot in lower case may be any variable.
    return [
        each
        for each, (*owners, own) in parts
        if own == code.symbol.parts[-1]
        and all(owner.lower() in known or owner[0].islower() for owner in owners[-1:])
    ]
