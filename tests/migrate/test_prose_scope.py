"""`migrate prose` repairs only what is about today's code of our own repo."""

import textwrap

from tests.prose.story import tell

CODE = "def read_table(rows):\n    total = sum(row.size for row in rows)\n    return total * 2 + len(rows)\n"
FORGE = "https://github.com"
OURS = {
    "name": "Call `read_table`.",
    "link": f"See [`src/io.py`]({FORGE}/Acme/code/blob/main/src/io.py).",
    "clone": "See `~/work/code/src/io.py`.",
    "after a release": "## 1.2.0\n\nText.\n\n## Usage\n\nCall `read_table`.",
    "numbered section": "## 1.2.3 Tables\n\nCall `read_table`.",
}
NOT_OURS = {
    "another owner": f"See [`src/io.py`]({FORGE}/other/code/blob/main/src/io.py).",
    "their bare address": f"See {FORGE}/other/code/blob/main/src/io.py for more.",
    "their name": f"[Ours]({FORGE}/acme/code) is not like [`read_table`]({FORGE}/other/code/blob/main/x.py).",
    "their sentence": f"Upstream ({FORGE}/other/code) has `read_table` in `src/io.py`.",
    "their import path": "See `github.com/other/code/src/io.py`.",
    "their raw file": "```sh\ncurl https://raw.githubusercontent.com/other/code/main/src/io.py\n```",
    "their address in a span": f"Get `{FORGE}/other/code/src/io.py`.",
    "a tag": f"See [`read_table` in `src/io.py`]({FORGE}/acme/code/blob/v1.0.0/src/io.py).",
    "a tag on GitLab": "See [src/io.py](https://gitlab.com/acme/code/-/blob/main-1.0/src/io.py).",
    "a tag by reference": f"See [`src/io.py`][old].\n\n[Old]: {FORGE}/acme/code/blob/1.0/src/io.py",
    "a tag in HTML": f'See <a href="{FORGE}/acme/code/tree/v1/src/io.py">src/io.py</a>.',
    "home": "Put yours in `~/src/io.py`, ~/src/io.py or `~\\src\\io.py`.",
    "HISTORY": "- Add `read_table`.",
    "versioned_docs/version-1.0/api": "Call `read_table`.",
    "a release": "## 1.2.0 (2025-01-02)\r\n\r\n### Added\r\n\r\n- `read_table` in `src/io.py`\r\n",
}


def replay(world, notes):
    """The notes that are doubted, and those that are repaired, once the function and its file are renamed."""
    world.vault.write({f"{name}.md": f"{text}\n".encode() for name, text in notes.items()})
    after = {"src/io.py": None, "src/tables.py": CODE}
    tell(world, {"src/io.py": CODE}, "Text.\n", after)
    world.code.commit({"src/tables.py": CODE.replace("read_table", "load_table")}, day="2025-03-01")
    return doubted(world), {each["path"][:-3] for each in world.json("migrate", "prose")["repairs"]}


def doubted(world):
    return {each["path"][:-3] for each in world.json("audit")["notes"] if each["doubts"]}


def test_what_is_anothers_or_past_is_neither_doubted_nor_repaired(world):
    world.code.git("remote", "add", "origin", "git@github.com:acme/code.git")
    assert replay(world, OURS | NOT_OURS) == (set(OURS), set(OURS))


def test_a_path_is_not_repaired_where_what_the_sentence_means_went_elsewhere(world):
    small = "def check_size(row):\n    return row.size < LIMIT\n"
    steps = "".join(f"STEP_{number} = plan(work, {number}, 'step') * RATE + DELAY\n" for number in range(20))
    notes = {
        "whole": "Tables are read in `src/io.py`.",
        "named": "`check_size` is in `src/io.py`.",
        "line": "See `src/io.py:1`.",
        "split": "All the steps are in `src/all.py`.",
    }
    world.vault.write({f"{name}.md": f"{text}\n" for name, text in notes.items()})
    rest = CODE.replace("row", "job").replace("read_table", "run_jobs")
    split = {"src/io.py": CODE, "src/sizes.py": small, "src/all.py": rest, "src/steps.py": steps}
    tell(world, {"src/io.py": small + CODE, "src/all.py": steps + rest}, "Text.\n", split)
    moved = {"src/io.py": None, "src/tables.py": CODE, "src/all.py": None, "src/run.py": rest}
    world.code.commit(moved, day="2025-03-01")
    assert [each["path"] for each in world.json("migrate", "prose")["repairs"]] == ["whole.md"]
    assert doubted(world) == set(notes)


def test_a_path_is_not_repaired_into_an_archive(world):
    tell(
        world, {"src/io.py": CODE}, "Add yours to `src/io.py`.\n", {"src/io.py": None, "archive/io.py": CODE}
    )
    assert (doubted(world), world.json("migrate", "prose")["repairs"]) == ({"Note"}, [])


def test_a_folder_that_lost_part_of_its_files_is_not_repaired(world):
    before = {f"src/help/{name}.py": CODE.replace("row", name) for name in ("page", "site", "help")}
    after = {path.replace("help", "upload"): code for path, code in before.items() if "help.py" not in path}
    tell(world, before, "Help comes from `src/help/`.\n", dict.fromkeys(before) | after)
    assert (doubted(world), world.json("migrate", "prose")["repairs"]) == ({"Note"}, [])


def test_a_name_whose_own_file_stays_is_not_repaired(world):
    store = "class RowStore:\n" + textwrap.indent(CODE, "    ")
    after = {"row_store.py": "# To be written anew.\n", "keys.py": store.replace("RowStore", "KeyRing")}
    tell(world, {"row_store.py": store}, "Rows are kept by `RowStore`.\n", after)
    assert (doubted(world), world.json("migrate", "prose")["repairs"]) == ({"Note"}, [])


def test_a_link_that_may_not_be_ours_is_left_to_a_person(world):
    notes = {name: (OURS | NOT_OURS)[name] for name in ("link", "their bare address")}
    notes["page"] = "See [`read_table`](https://example.com/api.html#read_table)."
    assert replay(world, notes) == (set(notes), set())
    world.code.git("remote", "add", "origin", f"{FORGE}/acme/code")
    assert doubted(world) == {"link", "page"}
