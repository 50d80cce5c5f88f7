"""How far the SCIP indexes behind an answer can be trusted."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from stilltrue.codebase.scip.index import ScipIndex


class ScipState(NamedTuple):
    repo: str
    file: str
    state: str  # "current", "outdated" or "unreadable"
    message: str | None


def scip_state(index: "ScipIndex", outdated: list[str]) -> ScipState:
    if index.fault:
        return ScipState(index.repo.name, index.name, "unreadable", index.fault)
    if outdated:
        return ScipState(index.repo.name, index.name, "outdated", index.too_old_for(outdated))
    return ScipState(index.repo.name, index.name, "current", None)
