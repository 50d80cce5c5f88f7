"""The MCP tools on the code graph: one for a symbol, and one for the lie of a repo."""

from typing import Annotated, Literal

from mcp.types import CallToolResult
from pydantic import Field

from stilltrue.errors import StilltrueError
from stilltrue.mcp.access import Access
from stilltrue.mcp.reading_tools import AsOf
from stilltrue.mcp.results import Cwd, Limit, fitted, line

_LIMIT = 20

RepoName = Annotated[str | None, line("The repo's name, if it is not the one that you work in.")]


class CodeTools:
    def __init__(self, access: Access) -> None:
        self._access = access

    def code_symbol(
        self,
        question: Literal["find", "callers", "callees", "impact"],
        name: Annotated[str, line("A symbol such as Queue::drain, path::Symbol, path:LINE or a file.")],
        depth: Annotated[
            int | None,
            Field(ge=1, le=20, description="How many calls to follow. Default: 1; for impact, all."),
        ] = None,
        repo: RepoName = None,
        limit: Limit = _LIMIT,
        cwd: Cwd = None,
        as_of: AsOf = None,
    ) -> CallToolResult:
        """Ask the working tree's call graph about a function, type or file. It needs no index and no note.

        find: definitions, by a part of their name or a near miss. callers, callees: calls that imports and
        types prove, so without grep's namesakes. impact: all the code, tests and notes that a change to it
        reaches; use it before editing, and to choose tests. `unresolved_calls` may be further calls, so an
        empty list does not prove that code is dead.
        """
        from stilltrue.actions.code import Inquiry

        with self._access.workspace(cwd, as_of) as workspace:
            inquiry = Inquiry.within(workspace, repo)
            walks = {"callers": inquiry.callers, "callees": inquiry.callees, "impact": inquiry.impact}
            steps = depth or (0 if question == "impact" else 1)
            answer = inquiry.find(name) if question == "find" else walks[question](name, steps)
            return fitted(workspace, answer.as_json, limit)

    def code_map(
        self,
        view: Literal["overview", "layers", "tour", "neighbors", "cochange"] = "overview",
        path: Annotated[
            str | None, line("A folder to narrow layers or tour to; the file for neighbors or cochange.")
        ] = None,
        repo: RepoName = None,
        limit: Limit = _LIMIT,
        cwd: Cwd = None,
        as_of: AsOf = None,
    ) -> CallToolResult:
        """Get your bearings in a repo before reading its files.

        overview: size, entry points, the most used symbols, and those that no note describes. layers: which
        folders build on which. tour: the central files in reading order, with their notes. neighbors: what a
        file uses and what uses it. cochange: files that change together in git, a mere correlation.
        """
        from stilltrue.actions.code import Inquiry

        with self._access.workspace(cwd, as_of) as workspace:
            inquiry = Inquiry.within(workspace, repo)
            if view == "tour":
                return fitted(workspace, lambda most: inquiry.tour(path, most).as_json(most), limit)
            if view == "overview" and path:
                raise StilltrueError("An overview is of the whole repo. Leave `path` out, or ask for a tour.")
            if view == "neighbors":
                if not path:
                    raise StilltrueError("`neighbors` is about one file. Give its `path`.")
                return fitted(workspace, inquiry.neighbors(path).as_json, limit)
            views = {"layers": inquiry.layers, "cochange": inquiry.cochange}
            answer = inquiry.overview() if view == "overview" else views[view](path)
            return fitted(workspace, answer.as_json, limit)
