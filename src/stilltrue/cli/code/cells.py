"""Code and notes as the rows of every answer show them."""

from stilltrue.callgraph.answer import Row
from stilltrue.cli.code.page import Page

ASIDE = 5  # rows of a list that was not asked for


def place_of(row: Row, line: str = "line") -> str:
    return f"{row['path']}:{row[line]}" if row[line] else str(row["path"])


def name_of(row: Row) -> str:
    return str(row["symbol"] or "(top level)")


def short(code: str) -> str:
    """An id without its repo, and without its file if it has a symbol."""
    path, _, symbol = code.partition(":")[2].partition("::")
    return symbol or path


def said(*clauses: object) -> str:
    return ", ".join(str(clause) for clause in clauses if clause)


def tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())


def print_subject(page: Page) -> Row:
    node: Row = page.facts["node"]
    page.line(
        f"{node['symbol']}  {node['kind']}, {place_of(node)}" if node["symbol"] else node["path"], bold=True
    )
    return node


def status_of(note: Row) -> str:
    return f"[{note['status']}]" if note["status"] not in ("active", None) else ""


def print_notes(page: Page) -> None:
    def cells(row: Row) -> tuple[str, str, str]:
        return place_of(row), short(row["code"]), f"{status_of(row)} {row['sentence'] or 'anchored'}".lstrip()

    page.section("Notes (#)", page.lists["notes"], cells)
