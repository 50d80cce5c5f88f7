"""Which source answers for a repo's edges."""

from stilltrue.codebase.relations import EdgeSource
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.scip.calls import ScipCalls
from stilltrue.codebase.scip.index import index_of


def edge_source(repo: Repo) -> EdgeSource | None:
    index = index_of(repo)
    return ScipCalls(index, [index.present]) if index else None
