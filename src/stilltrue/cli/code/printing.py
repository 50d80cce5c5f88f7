"""Each answer of `stilltrue code` as a person reads it."""

from collections import defaultdict
from itertools import groupby

from stilltrue.cli.code.page import Page as Page
from stilltrue.graph.atlas.answer import Row
from stilltrue.index.capping import capped
from stilltrue.wording import counted, some

_ASIDE = 5  # rows of a list that was not asked for


def _place(row: Row, line: str = "line") -> str:
    return f"{row['path']}:{row[line]}" if row[line] else str(row["path"])


def _name(row: Row) -> str:
    return str(row["symbol"] or "(top level)")


def _short(code: str) -> str:
    """An id without its repo, and without its file if it has a symbol."""
    path, _, symbol = code.partition(":")[2].partition("::")
    return symbol or path


def _said(*clauses: object) -> str:
    return ", ".join(str(clause) for clause in clauses if clause)


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())


def _subject(page: Page) -> Row:
    node: Row = page.facts["node"]
    page.line(
        f"{node['symbol']}  {node['kind']}, {_place(node)}" if node["symbol"] else node["path"], bold=True
    )
    return node


def _through(row: Row) -> str:
    return row["through"] and f"through {_short(row['through'])}"


def _implementations(page: Page) -> None:
    page.section(
        "Implemented or extended by (#)",
        page.lists["implementations"],
        lambda row: (_place(row), _name(row), ""),
    )


def _unresolved(page: Page, title: str) -> None:
    rows = page.lists["unresolved_calls"]
    page.section(title, rows, lambda row: (_place(row, "call_line"), _name(row), row["text"]), _ASIDE)


def _notes(page: Page) -> None:
    def cells(row: Row) -> tuple[str, str, str]:
        state = "record" if row["record"] else row["status"] not in ("active", None) and row["status"]
        return _place(row), _short(row["code"]), f"[{state}] " * bool(state) + (row["sentence"] or "anchored")

    page.section("Notes (#)", page.lists["notes"], cells)


def find(page: Page) -> None:
    rows = page.lists["matches"]
    title = "No name holds that. The nearest (#)" if rows and rows[0]["match"] == "fuzzy" else "Matches (#)"
    page.section(
        title,
        rows,
        lambda row: (
            _place(row),
            row["symbol"] or "",
            _said(row["kind"], row["uses"] and counted(row["uses"], "use"), row["test"] and "test"),
        ),
    )
    if not rows:
        page.line("No symbol or file has a name like that.")


def callers(page: Page) -> None:
    node = _subject(page)

    def cells(row: Row) -> tuple[str, str, str]:
        way = _through(row) or (row["via"] != node["id"] and f"calls {_short(row['via'])}")
        return _place(row, "call_line"), _name(row), f"[{way}] " * bool(way) + row["text"]

    rows = page.lists["callers"]
    page.section("Callers (#)", [row for row in rows if not row["test"]], cells)
    page.section("Callers in tests (#)", [row for row in rows if row["test"]], cells)
    if not rows:
        is_value = node["kind"] in ("value", "field")
        page.paragraph("No call of it was found." + " Reading a value is no edge." * is_value)
    _implementations(page)
    _unresolved(page, f"Unresolved calls of something named `{node['name']}`, which may be this (#)")


def callees(page: Page) -> None:
    node = _subject(page)

    def cells(row: Row) -> tuple[str, str, str]:
        caller = f"from {_short(row['via'])}" if row["via"] != node["id"] else f"on line {row['call_line']}"
        others = row["implementations"] and counted(row["implementations"], "implementation")
        return _place(row), _name(row), _said(caller, others)

    page.section("Calls (#)", page.lists["callees"], cells)
    if not page.lists["callees"]:
        page.paragraph("No call into this repo was found.")
    _implementations(page)
    _unresolved(page, "Its unresolved calls (#)")


def impact(page: Page) -> None:
    node, code, tests = _subject(page), page.lists["dependents"], page.lists["tests"]
    by_file = defaultdict(list)
    for row in tests:
        by_file[row["path"]].append(row["name"] if row["symbol"] else f"line {row['call_line'] or 1}")
    files = counted(len({row["path"] for row in code}), "file")
    reached = f"{counted(len(code), 'dependent')} in {files}, tests in {counted(len(by_file), 'file')}"
    page.line(f"A change reaches {reached}, and {counted(len(page.lists['notes']), 'note')}.")

    def cells(row: Row) -> tuple[str, str, str]:
        way = _said(f"{row['relation']} {_short(row['via'])}", _through(row))
        return _place(row, "call_line" if row["call_line"] else "line"), _name(row), f"{row['depth']}: {way}"

    page.section("Dependents, by distance (#)", code, cells)
    grouped = [{"path": path, "names": names} for path, names in by_file.items()]
    page.section(
        "Test files, the nearest first (#)", grouped, lambda row: (row["path"], "", some(row["names"], 3))
    )
    _notes(page)
    _unresolved(page, f"Unresolved calls of something named `{node['name']}`, which may be this (#)")


def neighbors(page: Page) -> None:
    _subject(page)
    for title, key in (("Uses (#)", "uses"), ("Used by (#)", "used_by")):
        page.section(
            title,
            page.lists[key],
            lambda row: (row["path"], _tally(row["relations"]), _said(*row["symbols"])),
        )
    if not page.lists["uses"] and not page.lists["used_by"]:
        page.paragraph("No edge ties it to another file.")
    _notes(page)


def overview(page: Page) -> None:
    counts = page.facts["counts"]
    page.line(str(page.facts["repo"]), bold=True)
    files = _said(
        _tally(counts["languages"]), counts["test_files"] and f"of which tests {counts['test_files']:,}"
    )
    page.table(
        [
            ("files", f"{counts['files']:,}", files),
            *((key, f"{sum(counts[key].values()):,}", _tally(counts[key])) for key in ("symbols", "edges")),
        ]
    )

    def used(row: Row) -> tuple[str, str, str]:
        return (
            _place(row),
            _name(row),
            _said(counted(row["users"], "user"), counted(row["files"], "other file")),
        )

    page.section(
        "Entry points: each main, and files that nothing uses (#)",
        page.lists["entry_points"],
        lambda row: (_place(row), row["symbol"] or "", f"leads to {counted(row['reaches'], 'file')}"),
    )
    page.section("Most used, tests aside", page.lists["most_used"], used)
    page.section("Most used that no living note describes", page.lists["undescribed"], used)


def layers(page: Page) -> None:
    shown, omitted = capped(page.lists["layers"], page.limit)
    page.line("Each layer uses only those below it." if shown else "There are no source files.")
    for layer, rows in groupby(shown, lambda row: row["layer"]):
        page.paragraph(f"Layer {layer}", bold=True)
        page.table(
            [
                (
                    row["path"],
                    counted(row["files"], "file") if row["files"] > 1 else "",
                    (row["uses"] and "uses " + some([each.rpartition("/")[2] for each in row["uses"]])) or "",
                )
                for row in rows
            ]
        )
    page.more(omitted)

    def cycle(row: Row) -> tuple[str, str, str]:
        example = (
            f"{row['example']['symbol'] or row['example']['path']} -> {_short(row['example']['target'])}"
        )
        return row["source"], f"-> {row['target']}", f"{counted(row['edges'], 'edge')}, such as {example}"

    page.section("Except these, which close cycles (#)", page.lists["cycles"], cycle, 2 * _ASIDE)


def tour(page: Page) -> None:
    stops, omitted = capped(page.lists["stops"], page.limit)
    page.line(
        "The central files, each after those that it builds on." if stops else "There are no source files."
    )
    numbers = {stop["path"]: number for number, stop in enumerate(stops, 1)}
    for stop in stops:
        page.paragraph(f"{numbers[stop['path']]:>2}. {stop['path']}", bold=True)
        earlier = _said(*sorted(numbers[path] for path in stop["uses"]))
        ties = (
            stop["used_by"] and f"Used by {counted(stop['used_by'], 'file')}.",
            earlier and f"Builds on {earlier}.",
        )
        for text in (stop["summary"], stop["symbols"] and f"Start with {_said(*stop['symbols'])}."):
            if text:
                page.line(f"    {text}")
        if any(ties):
            page.line("    " + " ".join(filter(None, ties)), dim=True)
        for note in stop["notes"]:
            state = "record" if note["record"] else note["status"]
            page.line(f"    Note: {_place(note)}" + f" [{state}]" * bool(state), fg="cyan")
    if omitted:
        page.paragraph(
            f"That leaves out {counted(omitted, 'file')}. Raise --limit, or name a folder.", dim=True
        )


def cochange(page: Page) -> None:
    facts = page.facts
    node = facts["node"] and _subject(page)

    def cells(row: Row) -> tuple[str, str, str]:
        hidden = row["linked"] is False and "no edge between them"
        if node:
            return row["paths"][1], f"{row['together']} of its {row['commits'][0]} commits", hidden or ""
        share = f"{row['together']} of {sum(row['commits']) - row['together']} commits"
        return row["paths"][0], row["paths"][1], _said(share, hidden)

    page.section("Changed together: a correlation, and no proof of a tie (#)", page.lists["pairs"], cells)
    if not page.lists["pairs"]:
        page.paragraph(
            f"No {'file changed with it' if node else 'two files changed together'} more than once."
        )
    read = f"From {counted(facts['commits'], 'commit')}, without merges"
    bulk = facts["bulk_commits"] and f" and {counted(facts['bulk_commits'], 'bulk commit')}"
    shallow = " This clone is shallow: `git fetch --unshallow` gets the rest." * facts["shallow"]
    page.paragraph(f"{read}{bulk or ''}.{shallow}", dim=True)
