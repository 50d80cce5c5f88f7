import pytest

from tests.migrate.refs.scenes import QUEUE, SHIFTED, anchors, plan, write
from tests.world import Folder, World, note

IN_CODE, IN_BILLING = ["code:src/queue.py::push"], ["billing_api:src/queue.py::peek"]


@pytest.fixture
def world(world):
    crates = {"crates/engine/src/lib.py": QUEUE, "crates/wire/src/lib.py": SHIFTED}
    world.code.commit({"src/queue.py": QUEUE, "src/ring.py": QUEUE, **crates}, day="2025-01-01")
    Folder(world.path / "repos" / "billing_api").init().commit({"src/queue.py": SHIFTED}, day="2025-01-01")
    return world


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.md", note(repo="billing-api", project="code", body="`queue.py:7`"), IN_BILLING),
        ("a.md", note(repo="https://example.com/me/billing_api.git", body="`queue.py:7`"), IN_BILLING),
        ("projects/code/a.md", note(project="Billing-API", body="`queue.py:7`"), IN_BILLING),
        ("a.md", note(tags="[project/code]", body="`queue.py:7`"), IN_CODE),
        ("projects/code/deep/a.md", "`queue.py:7`", IN_CODE),
        ("Work/billing-api/a.md", "`queue.py:7`", IN_BILLING),
        ("projects/invoices/a.md", "`queue.py:7`", IN_BILLING),
        ("a.md", "In billing-api, see `queue.py:7`", IN_BILLING),
        ("a.md", "`peek` (`queue.py:7`)", IN_BILLING),
        ("projects/code/a.md", "`billing_api:src/queue.py:7`", IN_BILLING),
        ("projects/code/a.md", "`billing_api/src/queue.py:7`", IN_BILLING),
        ("projects/code/a.md", "/Users/me/billing-api/src/queue.py:7", IN_BILLING),
        ("a.md", "/Users/me/code/.claude/worktrees/fix/src/queue.py:7", IN_CODE),
        ("a.md", "`ring.py:7`", ["code:src/ring.py::push"]),
        ("a.md", "`wire/src/lib.py:7`", ["code:crates/wire/src/lib.py::peek"]),
        ("a.md", "The wire crate, `lib.py:7`", ["code:crates/wire/src/lib.py::peek"]),
        ("a.md", "All in crates/wire/src/lib.py\n\n`lib.py:7`", ["code:crates/wire/src/lib.py::peek"]),
        ("a.md", "`lib.py:17`", ["code:crates/wire/src/lib.py::drain"]),
        ("projects/billing-api/a.md", "`push` (`ring.py:7`)", ["code:src/ring.py::push"]),
    ],
)
def test_what_chooses_the_repo_and_the_file(world, path, text, expected):
    world.vault.write({".stilltrue.toml": '[repos.billing-api]\nprojects = ["invoices"]\n'})
    write(world, text, path=path)
    assert anchors(plan(world)) == expected


@pytest.mark.parametrize(
    ("text", "reason", "candidates"),
    [
        ("`queue.py:7`", "ambiguous", ["billing_api:src/queue.py", "code:src/queue.py"]),
        ("`src/lib.py:7`", "ambiguous", ["code:crates/engine/src/lib.py", "code:crates/wire/src/lib.py"]),
        ("`ghost.py:7`", "no repo had such a file", []),
        ("`other/ring.py:7`", "no repo had such a file", []),
        (note(repo="elsewhere", body="`ring.py:7`"), "elsewhere is not on this machine", []),
        (note(project="billing-api", body="`ring.py:7`"), "nothing ties it", ["code:src/ring.py"]),
        ("~/.cargo/registry/fast-1.0/src/ring.py:7", "nothing ties it", ["code:src/ring.py"]),
    ],
)
def test_what_is_skipped_and_why(world, text, reason, candidates):
    write(world, text)
    document = plan(world)
    (skipped,) = document["skipped"]
    assert reason in skipped["reason"]
    assert (skipped["candidates"], document["changes"]) == (candidates, [])


def test_a_project_whose_repo_is_missing_does_not_borrow_another_projects(world):
    write(world, "Text.\n", path="projects/code/a.md")
    write(world, "`ring.py:7`\n", path="projects/shop/a.md")
    assert anchors(plan(world)) == []


def test_a_bare_line_follows_the_file_that_its_line_settled_on(world):
    write(world, "`peek` (`lib.py:7`), and so on (`:12`)\n")
    assert [each.rpartition("/src/")[0] for each in anchors(plan(world))] == ["code:crates/wire"] * 2


def test_the_repo_around_the_vault_comes_first_and_relative_links_work(world):
    inner = World(world.path, Folder(world.code.path / "docs"), world.code)
    write(inner, "`queue.py:7`\n\n[it](../crates/wire/src/lib.py#L7)\n")
    assert anchors(plan(inner)) == [*IN_CODE, "code:crates/wire/src/lib.py::peek"]
