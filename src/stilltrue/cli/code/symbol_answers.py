"""The answers about one symbol, as a person reads them."""

from collections import defaultdict

from stilltrue.callgraph.answer import Row
from stilltrue.cli.code.cells import ASIDE, name_of, place_of, print_notes, print_subject, said, short
from stilltrue.cli.code.page import Page
from stilltrue.wording import counted, some


def _through(row: Row) -> str:
    return row["through"] and f"through {short(row['through'])}"


def _implementations(page: Page) -> None:
    page.section(
        "Implemented or extended by (#)",
        page.lists["implementations"],
        lambda row: (place_of(row), name_of(row), ""),
    )


def _unresolved(page: Page, title: str) -> None:
    rows = page.lists["unresolved_calls"]
    page.section(title, rows, lambda row: (place_of(row, "call_line"), name_of(row), row["text"]), ASIDE)


def find(page: Page) -> None:
    rows = page.lists["matches"]
    title = "No name holds that. The nearest (#)" if rows and rows[0]["match"] == "fuzzy" else "Matches (#)"
    page.section(
        title,
        rows,
        lambda row: (
            place_of(row),
            row["symbol"] or "",
            said(row["kind"], row["uses"] and counted(row["uses"], "use"), row["test"] and "test"),
        ),
    )
    if not rows:
        page.line("No symbol or file has a name like that.")


def callers(page: Page) -> None:
    node = print_subject(page)

    def cells(row: Row) -> tuple[str, str, str]:
        way = _through(row) or (row["via"] != node["id"] and f"calls {short(row['via'])}")
        if not row["call_line"]:
            return place_of(row), name_of(row), f"{row['relation']} {short(row['via'])}"
        return place_of(row, "call_line"), name_of(row), f"[{way}] " * bool(way) + row["text"]

    rows = page.lists["callers"]
    page.section("Callers (#)", [row for row in rows if not row["test"]], cells)
    page.section("Callers in tests (#)", [row for row in rows if row["test"]], cells)
    if not rows:
        is_value = node["kind"] in ("value", "field", "key")
        page.paragraph("No call of it was found." + " Reading a value is no edge." * is_value)
    _implementations(page)
    _unresolved(page, f"Unresolved calls of something named `{node['name']}`, which may be this (#)")


def callees(page: Page) -> None:
    node = print_subject(page)

    def cells(row: Row) -> tuple[str, str, str]:
        is_own = row["via"] == node["id"] and row["call_line"]
        caller = f"on line {row['call_line']}" if is_own else f"from {short(row['via'])}"
        others = row["implementations"] and counted(row["implementations"], "implementation")
        return place_of(row), name_of(row), said(caller, others)

    page.section("Calls (#)", page.lists["callees"], cells)
    if not page.lists["callees"]:
        page.paragraph("No call into this repo was found.")
    _implementations(page)
    _unresolved(page, "Its unresolved calls (#)")


def impact(page: Page) -> None:
    node, code, tests = print_subject(page), page.lists["dependents"], page.lists["tests"]
    by_file = defaultdict(list)
    for row in tests:
        by_file[row["path"]].append(row["name"] if row["symbol"] else f"line {row['call_line'] or 1}")
    files = counted(len({row["path"] for row in code}), "file")
    reached = f"{counted(len(code), 'dependent')} in {files}, tests in {counted(len(by_file), 'file')}"
    page.line(f"A change reaches {reached}, and {counted(len(page.lists['notes']), 'note')}.")

    def cells(row: Row) -> tuple[str, str, str]:
        way = said(f"{row['relation']} {short(row['via'])}", _through(row))
        return (
            place_of(row, "call_line" if row["call_line"] else "line"),
            name_of(row),
            f"{row['depth']}: {way}",
        )

    page.section("Dependents, by distance (#)", code, cells)
    grouped = [{"path": path, "names": names} for path, names in by_file.items()]
    page.section(
        "Test files, the nearest first (#)", grouped, lambda row: (row["path"], "", some(row["names"], 3))
    )
    print_notes(page)
    _unresolved(page, f"Unresolved calls of something named `{node['name']}`, which may be this (#)")
