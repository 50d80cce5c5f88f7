"""The answers about files and the whole repo, as a person reads them."""

from itertools import groupby

from stilltrue.callgraph.answer import Row
from stilltrue.cli.code.cells import (
    ASIDE,
    name_of,
    place_of,
    print_notes,
    print_subject,
    said,
    short,
    status_of,
    tally,
)
from stilltrue.cli.code.page import Page
from stilltrue.index.capping import capped
from stilltrue.wording import counted, some


def neighbors(page: Page) -> None:
    print_subject(page)
    for title, key in (("Uses (#)", "uses"), ("Used by (#)", "used_by")):
        page.section(
            title,
            page.lists[key],
            lambda row: (row["path"], tally(row["relations"]), said(*row["symbols"])),
        )
    if not page.lists["uses"] and not page.lists["used_by"]:
        page.paragraph("No edge ties it to another file.")
    print_notes(page)


def overview(page: Page) -> None:
    counts = page.facts["counts"]
    page.line(str(page.facts["repo"]), bold=True)
    files = said(
        tally(counts["languages"]), counts["test_files"] and f"of which tests {counts['test_files']:,}"
    )
    page.table(
        [
            ("files", f"{counts['files']:,}", files),
            *((key, f"{sum(counts[key].values()):,}", tally(counts[key])) for key in ("symbols", "edges")),
        ]
    )

    def used(row: Row) -> tuple[str, str, str]:
        return (
            place_of(row),
            name_of(row),
            said(counted(row["users"], "user"), counted(row["files"], "other file")),
        )

    page.section(
        "Entry points: each main, and files that nothing uses (#)",
        page.lists["entry_points"],
        lambda row: (place_of(row), row["symbol"] or "", f"leads to {counted(row['reaches'], 'file')}"),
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
        example = f"{row['example']['symbol'] or row['example']['path']} -> {short(row['example']['target'])}"
        return row["source"], f"-> {row['target']}", f"{counted(row['edges'], 'edge')}, such as {example}"

    page.section("Except these, which close cycles (#)", page.lists["cycles"], cycle, 2 * ASIDE)


def tour(page: Page) -> None:
    stops, omitted = capped(page.lists["stops"], page.limit)
    page.line(
        "The central files, each after those that it builds on." if stops else "There are no source files."
    )
    numbers = {stop["path"]: number for number, stop in enumerate(stops, 1)}
    for stop in stops:
        page.paragraph(f"{numbers[stop['path']]:>2}. {stop['path']}", bold=True)
        earlier = said(*sorted(numbers[path] for path in stop["uses"]))
        ties = (
            stop["used_by"] and f"Used by {counted(stop['used_by'], 'file')}.",
            earlier and f"Builds on {earlier}.",
        )
        for text in (stop["summary"], stop["symbols"] and f"Start with {said(*stop['symbols'])}."):
            if text:
                page.line(f"    {text}")
        if any(ties):
            page.line("    " + " ".join(filter(None, ties)), dim=True)
        for note in stop["notes"]:
            page.line(f"    Note: {place_of(note)} {status_of(note)}".rstrip(), fg="cyan")
    if omitted:
        page.paragraph(
            f"That leaves out {counted(omitted, 'file')}. Raise --limit, or name a folder.", dim=True
        )


def cochange(page: Page) -> None:
    facts = page.facts
    node = facts["node"] and print_subject(page)

    def cells(row: Row) -> tuple[str, str, str]:
        hidden = row["linked"] is False and "no edge between them"
        if node:
            return row["paths"][1], f"{row['together']} of its {row['commits'][0]} commits", hidden or ""
        share = f"{row['together']} of {sum(row['commits']) - row['together']} commits"
        return row["paths"][0], row["paths"][1], said(share, hidden)

    page.section("Changed together: a correlation, and no proof of a tie (#)", page.lists["pairs"], cells)
    if not page.lists["pairs"]:
        page.paragraph(
            f"No {'file changed with it' if node else 'two files changed together'} more than once."
        )
    read = f"From {counted(facts['commits'], 'commit')}, without merges"
    bulk = facts["bulk_commits"] and f" and {counted(facts['bulk_commits'], 'bulk commit')}"
    shallow = " This clone is shallow: `git fetch --unshallow` gets the rest." * facts["shallow"]
    page.paragraph(f"{read}{bulk or ''}.{shallow}", dim=True)
