"""Code that leaves one repo for another is followed there."""

import shutil

import pytest

from tests.prose.story import doubts
from tests.world import Folder, note

SWEEP = """\
MAX_AGE_DAYS = 3


def sweep_spool(folder, clock):
    files = [each for each in folder.entries() if each.age(clock) > MAX_AGE_DAYS]
    return sorted(files, key=by_size, reverse=True)
"""
MAIN = {"src/app.py": "def main():\n    pass\n"}


@pytest.fixture
def tools(world):
    repo = Folder(world.path / "repos" / "tools").init()
    repo.commit({"README.md": "Tools.\n"}, "Start the tools", day="2024-06-01")
    return repo


def write(world, text, *refs, files=None):
    world.code.commit(MAIN | (files or {"src/sweep.py": SWEEP}), day="2025-01-01")
    world.vault.commit({"README.md": "Notes.\n"}, day="2025-01-01")
    world.vault.commit(
        {"Note.md": note(*refs, body=text + "\n", repo="code", date="2025-01-10")}, day="2025-01-10"
    )


def move(world, tools, text, *refs, arrives=None, day="2025-02-01"):
    write(world, text, *refs)
    tools.commit(arrives or {"lib/sweep.py": SWEEP}, "Take the sweeper in", day=day)
    world.code.commit({"src/sweep.py": None}, "Split the sweeper out", day="2025-02-01")


def told(world):
    return [(each["kind"], each["repo"], each["now"]) for each in doubts(world)]


def status(world):
    world.run("reconcile", exit_code=None)
    return world.vault.properties("Note.md")["status"]


def tick(world):
    world.vault.edit("Note.md", "still_true: false", "still_true: true")


def test_a_sentence_that_stays_true_is_not_doubted_and_the_code_is_watched_there(world, tools):
    move(world, tools, "The code calls `sweep_spool` in `sweep.py`, which keeps `MAX_AGE_DAYS` (3) days.")
    assert told(world) == []
    assert "is now in the repo tools, in `lib/sweep.py`" in " ".join(
        world.run("audit", "Note", "--explain").output.split()
    )
    impact = world.json("impact", "HEAD~1", "HEAD", "--repo", "code")
    assert not any(each["doubt"] for each in impact["mentions"])
    tools.commit({"lib/sweep.py": SWEEP.replace("= 3", "= 9")}, day="2025-05-01")
    assert told(world) == [("value", "tools", "`MAX_AGE_DAYS` is now 9, not 3")]
    assert status(world) == "stale"
    assert any(
        each["doubt"] for each in world.json("impact", "HEAD~1", "HEAD", "--repo", "tools")["mentions"]
    )
    last = tools.commit({"lib/sweep.py": None}, day="2025-06-01")
    assert [(each["kind"], each["commit"]) for each in doubts(world)] == [
        ("gone", last),
        ("path_gone", last),
        ("gone", last),
    ]


def test_a_sentence_that_names_the_old_path_or_repo_gets_a_likely_fix(world, tools):
    move(world, tools, "See `src/sweep.py`.\n\nThe `code` repo has `sweep_spool`.")
    assert told(world) == [
        ("path_moved", "code", "`src/sweep.py` is now `lib/sweep.py` in the repo tools"),
        ("moved", "code", "`sweep_spool` is now in the repo tools, in `lib/sweep.py`"),
    ]
    assert all(each["firm"] and not each["fix"]["certain"] for each in doubts(world))
    assert status(world) == "stale"
    world.run("migrate", "prose", "--likely", "--apply")
    assert "See `tools/lib/sweep.py`.\n\nThe `tools` repo has" in world.vault.read("Note.md")
    assert told(world) == []


@pytest.mark.parametrize(
    "text",
    [
        "```\nsrc/\n├── app.py\n└── sweep.py\n```",
        "```sh\npython src/sweep.py\n```",
        "Run `python src/sweep.py --all`.",
        "See [`src/sweep.py`](https://example.com/x).",
    ],
)
def test_another_repos_path_is_not_written_in_a_listing_a_command_or_a_link(world, tools, text):
    move(world, tools, text)
    assert [(each["kind"], each["fix"]) for each in doubts(world)] == [("path_moved", None)]


@pytest.mark.parametrize(
    ("text", "stays", "kinds"),
    [
        ("See `jobs/sweep.py`.", True, []),
        ("See `kit/jobs/sweep.py`.", False, ["path_moved"]),
        ("The `code` repo has `jobs/sweep.py`.", False, ["path_moved"]),
        ("```\njobs/\n└── sweep.py\n```", False, []),
        ("```\njobs/\n├── other.py\n└── sweep.py\n```", True, ["path_moved"]),
    ],
)
def test_an_end_of_a_path_that_fits_the_new_place_stays_true(world, tools, text, stays, kinds):
    other = {"kit/jobs/other.py": "x = 1\n"} if stays else {}
    write(world, text, files={"kit/jobs/sweep.py": SWEEP} | other)
    tools.commit({"lib/jobs/sweep.py": SWEEP}, day="2025-02-01")
    world.code.commit({"kit/jobs/sweep.py": None}, day="2025-02-01")
    assert [each[0] for each in told(world)] == kinds


def test_a_file_that_moved_within_its_repo_in_two_commits_has_not_left(world, tools):
    write(world, "See `src/sweep.py`.", "src/sweep.py", "src/sweep.py::sweep_spool")
    tools.commit({"lib/sweep.py": SWEEP}, day="2025-03-01")
    world.code.commit({"src/jobs/sweep.py": SWEEP}, day="2025-03-01")
    world.code.commit({"src/sweep.py": None}, day="2025-03-02")
    assert told(world) == [("path_gone", "code", "`src/sweep.py` is gone")]
    assert [each.get("new_repo") for each in world.json("check")["notes"][0]["refs"]] == [None, None]


@pytest.mark.parametrize(
    ("path", "repo", "is_firm"),
    [
        ("examples/sweep.py", "code", False),
        ("examples/sweep.py", "[code, tools]", False),
        ("src/sweep.py", "[code, tools]", True),
    ],
)
def test_a_move_is_only_as_firm_as_a_loss_would_be(world, tools, path, repo, is_firm):
    write(world, "The `code` repo has `sweep_spool`.", files={path: SWEEP})
    world.vault.edit("Note.md", "repo: code", f"repo: {repo}")
    tools.commit({"lib/sweep.py": SWEEP}, day="2025-02-01")
    world.code.commit({path: None}, day="2025-02-01")
    assert [(each["kind"], each["firm"]) for each in doubts(world)] == [("moved", is_firm)]


def test_a_command_that_is_called_like_the_old_repo_does_not_name_it(world, tools):
    move(world, tools, "`code clean --all` ends with `sweep_spool`.")
    assert told(world) == []


@pytest.mark.parametrize(
    ("own_lines", "with_folder", "kind"),
    [(0, False, "path_moved"), (4, False, "path_gone"), (4, True, "path_moved")],
)
def test_two_files_of_one_template_are_no_move(world, tools, own_lines, with_folder, kind):
    def steps(word):
        shared = [f"shared_step_{n}: run the usual_check_{n} on every branch\n" for n in range(6)]
        return "".join([*shared, *(f"{word}_{n}: build the {word} part\n" for n in range(own_lines))])

    files = {"jobs/nightly.yml": steps("spool"), "jobs/sweep.py": SWEEP}
    write(world, "See `jobs/nightly.yml`.", "jobs/nightly.yml", files=files)
    tools.commit(
        {"jobs/nightly.yml": steps("broom")} | ({"jobs/sweep.py": SWEEP} if with_folder else {}),
        day="2025-02-01",
    )
    world.code.commit({"jobs/nightly.yml": None, "jobs/sweep.py": None}, day="2025-02-01")
    assert [each[0] for each in told(world)] == [kind]
    assert world.json("check")["notes"][0]["refs"][0].get("new_repo") == (
        "tools" if kind == "path_moved" else None
    )


def test_a_change_that_came_with_the_move_is_found(world, tools):
    changed = SWEEP.replace("= 3", "= 9").replace("(folder, clock)", "(folder, clock, log)")
    move(
        world, tools, "`MAX_AGE_DAYS` is 3.\n\nCall `sweep_spool(folder, clock)`.", arrives={"a.py": changed}
    )
    assert [each[:2] for each in told(world)] == [("value", "tools"), ("signature", "tools")]


def test_a_name_that_the_old_repo_still_uses_is_watched_in_the_new_one(world, tools):
    write(world, "Call `sweep_spool(folder, clock)`.")
    tools.commit({"sweep.py": SWEEP}, day="2025-02-01")
    world.code.commit(
        {"src/sweep.py": None, "src/app.py": "import tools\ntools.sweep_spool(1, 2)\n"}, day="2025-02-01"
    )
    assert told(world) == []
    tools.commit({"sweep.py": SWEEP.replace("(folder, clock)", "(folder)")}, day="2025-05-01")
    assert told(world) == [("signature", "tools", "it is now `sweep_spool(folder)`")]


@pytest.mark.parametrize(
    ("code", "day"),
    [
        (SWEEP, "2024-07-01"),  # it always had it
        (SWEEP, "2025-06-01"),
        (
            "def sweep_spool(broom):\n    return broom.push(dust, corner) + broom.lift(mat, rug)\n",
            "2025-02-01",
        ),
    ],
)
def test_a_namesake_is_no_move(world, tools, code, day):
    move(world, tools, "`sweep_spool` lists old files.", arrives={"src/sweep.py": code}, day=day)
    assert [each[:2] for each in told(world)] == [("gone", "code")]


def test_a_trivial_body_and_a_second_clone_are_no_move(world, tools):
    stub = {"src/on.py": "def is_enabled():\n    return False\n"}
    write(world, "`is_enabled` in `src/on.py` guards `sweep_spool`.", files=stub | {"src/sweep.py": SWEEP})
    world.code.clone(world.path / "repos" / "copy")
    tools.commit(stub, day="2025-01-20")
    world.code.commit({"src/on.py": None, "src/sweep.py": None}, day="2025-01-20")
    assert [each[0] for each in told(world)] == ["gone", "path_gone", "gone"]


def test_code_that_arrives_after_the_first_audit_is_found(world, tools):
    move(world, tools, "`sweep_spool` lists old files.", arrives={"x.txt": "x"})
    assert status(world) == "stale"
    tick(world)
    assert status(world) == "active"
    tools.commit({"broom.py": SWEEP}, day="2025-02-05")
    assert status(world) == "active"
    tools.commit({"broom.py": None}, day="2025-02-09")
    assert status(world) == "stale"


def test_a_machine_without_the_new_repo_sets_and_clears_no_mark(world, tools):
    move(world, tools, "`sweep_spool` lists old files.")
    away = world.path / "away"

    def without_tools():
        shutil.move(tools.path, away)
        found = status(world)
        shutil.move(away, tools.path)
        return found

    written = world.vault.read("Note.md")
    assert [without_tools(), status(world)] == ["stale", "active"]
    assert [without_tools(), status(world)] == ["active", "active"]
    assert world.vault.read("Note.md") == written
    assert world.vault.git("status", "--porcelain") == ""
    tools.commit({"lib/sweep.py": None}, day="2025-06-01")
    assert [status(world), without_tools()] == ["stale", "stale"]


def test_a_folder_that_was_split_off_with_its_history_is_followed(world):
    world.code.commit(MAIN, "Start", day="2024-01-01")
    split = Folder(world.path / "repos" / "broom").init()
    for subject, files in (("Add a sweeper", {"sweep.py": SWEEP}), ("Pack it", {"setup.cfg": "[a]\n"})):
        split.commit(files, subject, day="2024-02-01")
        world.code.commit({f"kit/{name}": text for name, text in files.items()}, subject, day="2024-02-01")
    write(world, "`kit/` has `sweep_spool` and `kit/setup.cfg`.", files=MAIN)
    world.code.commit({"kit/sweep.py": None, "kit/setup.cfg": None}, day="2025-02-01")
    assert [each[2] for each in told(world)] == [
        "`kit` is now the repo broom",
        "`kit/setup.cfg` is now `setup.cfg` in the repo broom",
    ]


def test_a_short_file_is_found_at_its_place_in_a_submodule(world):
    write(world, "Call `tiny_step`.", files={"kit/a.py": "def tiny_step(n):\n    return n\n"})
    kit = Folder(world.path / "kit").init()
    kit.commit({"a.py": "def tiny_step(n):\n    return n\n"}, day="2024-01-01")
    world.code.git("rm", "-rq", "kit")
    world.code.git("-c", "protocol.file.allow=always", "submodule", "add", str(kit.path), "kit")
    world.code.commit(day="2025-02-01")
    assert told(world) == []


def test_a_folder_that_became_a_submodule_is_followed(world):
    write(
        world,
        "`sweep_spool` is in `kit/sweep.py`.",
        "kit/sweep.py::sweep_spool",
        files={"kit/sweep.py": SWEEP},
    )
    assert status(world) == "active"
    kit = Folder(world.path / "kit").init()
    kit.commit({"sweep.py": SWEEP}, day="2024-01-01")
    world.code.git("rm", "-rq", "kit")
    world.code.git("-c", "protocol.file.allow=always", "submodule", "add", str(kit.path), "kit")
    world.code.commit(day="2025-02-01")
    world.code.git("submodule", "deinit", "-q", "kit")
    assert status(world) == "active"
    assert world.vault.properties("Note.md")["code_refs"][0]["repo"] == "code"
    world.code.git("submodule", "update", "--init", "-q")
    assert status(world) == "active"
    assert world.vault.properties("Note.md")["code_refs"][0]["repo"] == "kit"
    inner = Folder(world.code.path / "kit")
    inner.git("switch", "-q", kit.git("branch", "--show-current"))
    inner.commit({"sweep.py": "x = 1\n"}, day="2025-03-01")
    assert [each[:2] for each in told(world)] == [("gone", "kit")]
    assert world.json("check")["notes"][0]["refs"][0]["verdict"] == "symbol_missing"


@pytest.mark.parametrize("ref", ["src/sweep.py::sweep_spool", "src/sweep.py"])
def test_an_anchor_follows_its_code_and_goes_on_watching(world, tools, ref):
    move(world, tools, "Text.", ref)
    found = world.json("check")["notes"][0]["refs"][0]
    assert (found["verdict"], found["new_repo"], found["detail"]) == (
        "moved",
        "tools",
        "moved to tools:lib/sweep.py",
    )
    assert status(world) == "active"
    anchor = world.vault.properties("Note.md")["code_refs"][0]
    assert (anchor["repo"], anchor["path"]) == ("tools", "lib/sweep.py")
    tools.commit({"lib/sweep.py": SWEEP.replace("True", "False")}, day="2025-05-01")
    assert status(world) == "stale"


def test_an_anchor_whose_code_changed_on_the_way_fails_until_it_is_ticked(world, tools):
    move(world, tools, "Text.", "src/sweep.py::sweep_spool", arrives={"a.py": SWEEP.replace(" > ", " >= ")})
    assert status(world) == "stale"
    marked = world.vault.read("Note.md")
    assert "moved to `tools:a.py`" in marked
    assert status(world) == "stale"
    assert world.vault.read("Note.md") == marked
    tick(world)
    assert [status(world), status(world)] == ["active", "active"]


def test_an_anchor_that_was_accepted_as_missing_is_followed_once_its_code_turns_up(world, tools):
    move(world, tools, "Text.", "src/sweep.py::sweep_spool", arrives={"x.txt": "x"})
    assert status(world) == "stale"
    tick(world)
    assert status(world) == "active"
    tools.commit({"broom.py": SWEEP}, day="2025-02-05")
    assert status(world) == "active"
    anchor = world.vault.properties("Note.md")["code_refs"][0]
    assert (anchor["repo"], anchor.get("missing")) == ("tools", None)
