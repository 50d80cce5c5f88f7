"""What a tool takes and gives: JSON, as from `--json`, of a size that an agent's context can spare."""

import json
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from mcp.types import CallToolResult, TextContent
from pydantic import Field

from stilltrue.errors import StilltrueError
from stilltrue.mcp.access import plain
from stilltrue.workspace import Workspace

# Claude Code refuses a result of more than 25,000 tokens.
MOST_BYTES = 40_000
PAGE_BYTES = 24_000
_PIECE_CHARACTERS = 2000

Document = Mapping[str, Any]


def line(description: str) -> Any:
    """A parameter that is one line of text."""
    return Field(description=description, max_length=2000, pattern=r"^[^\x00-\x1f]*$")


NoteName = Annotated[str, line("A note's path in the vault, its name or its title.")]
Limit = Annotated[int, Field(ge=1, le=200, description="The most to list. `omitted` counts the rest.")]
Page = Annotated[int, Field(ge=1, description="A long answer comes in pages, and `pages` says how many.")]
Cwd = Annotated[
    str | None,
    line("Your folder in a code repo, if you have moved since the session began, as to a worktree."),
]


def result(document: Document) -> CallToolResult:
    text = _json({"schema": 1, **_clipped(document)})
    if len(text.encode()) > MOST_BYTES:
        raise StilltrueError("The answer is too large. Ask about less.")
    return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=json.loads(text))


def fitted(workspace: Workspace, query: Callable[[int], Document], limit: int) -> CallToolResult:
    """Ask for fewer until the answer fits, so that its count of what was left out stays true."""
    while _size(_clipped(document := query(limit))) > MOST_BYTES - 200 and limit > 1:
        limit //= 2
    return result({**workspace.as_of_json(), **document})


class PageText(str):
    """Text that was paged, and so is not clipped."""


def pieces(text: str) -> list[str]:
    return [text[at : at + _PIECE_CHARACTERS] for at in range(0, len(text), _PIECE_CHARACTERS)]


def paged(items: list[Any], page: int) -> tuple[list[Any], dict[str, int]]:
    """The items of one page, and where that page stands."""
    pages: list[list[Any]] = [[]]
    room = PAGE_BYTES
    for item in items:
        size = _size(_clipped(item))
        if size > room and pages[-1]:
            pages.append([])
            room = PAGE_BYTES
        pages[-1].append(item)
        room -= size
    if page > len(pages):
        raise StilltrueError(f"There is no page {page}. The last is {len(pages)}.")
    return pages[page - 1], {"page": page, "pages": len(pages)}


def _clipped(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _clipped(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_clipped(item) for item in value]
    if type(value) is str and len(value) > _PIECE_CHARACTERS:
        return value[:_PIECE_CHARACTERS] + "…"
    return value


def _json(value: Any) -> str:
    return plain(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _size(value: Any) -> int:
    return len(_json(value).encode())
