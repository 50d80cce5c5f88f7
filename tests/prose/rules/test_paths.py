import pytest

from tests.prose.story import doubts, edited, kinds, mended, tell
from tests.world import World

CODE = "".join(f"fn step_{number}() {{ work({number}); }}\n" for number in range(12))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("See `src/jobs/queue.rs`.", [("path_moved", "src/jobs/queue.rs", "src/work/queue.rs")]),
        ("See src/jobs/queue.rs.", [("path_moved", "src/jobs/queue.rs", "src/work/queue.rs")]),
        ("See **src/jobs/queue.rs**.", [("path_moved", "src/jobs/queue.rs", "src/work/queue.rs")]),
        ("- *In src/jobs/queue.rs*: all", [("path_moved", "src/jobs/queue.rs", "src/work/queue.rs")]),
        ("See _src/jobs/queue.rs_.", [("path_moved", "src/jobs/queue.rs", "src/work/queue.rs")]),
        ("Match **/jobs/queue.rs and src/jobs/queue.rs*.", []),
        ("See `jobs/queue.rs:3`.", [("path_moved", "jobs/queue.rs:3", "work/queue.rs:3")]),
        ("See `src/jobs/`.", [("path_moved", "src/jobs/", "src/work/")]),
        ("```sh\ncat src/jobs/queue.rs\n```", [("path_moved", "src/jobs/queue.rs", "src/work/queue.rs")]),
        (
            "[It](https://example.com/us/code/blob/main/src/jobs/queue.rs#L3)",
            [("path_moved", "src/jobs/queue.rs", "src/work/queue.rs")],
        ),
        ("[It](https://example.com/us/code/blob/41fc3b5/src/jobs/queue.rs)", []),
        ("[`src/jobs/queue.rs`](https://example.com/us/code/blob/41fc3b5/src/jobs/queue.rs)", []),
        ("See `code:src/jobs/queue.rs`.", [("path_moved", "src/jobs/queue.rs", "src/work/queue.rs")]),
        ("Move `src/jobs/queue.rs` to `src/work/`.", []),
        ("See `queue.rs`.", []),
        ("See `src/jobs/planned.rs`.", []),
    ],
)
def test_a_moved_file(world, sentence, expected):
    after = {"src/jobs/queue.rs": None, "src/work/queue.rs": CODE}
    tell(world, {"src/jobs/queue.rs": CODE}, sentence + "\n", after)
    assert kinds(world) == expected


@pytest.mark.parametrize(
    ("written", "is_the_repos"),
    [
        ("~/work/code/themes/dark.toml", True),
        ("/var/www/code/themes/dark.toml", True),
        ("~/.agent/worktrees/a1/code/themes/dark.toml", True),
        ("~/themes/dark.toml", False),
        ("$HOME/themes/dark.toml", False),
        ("${HOME}/themes/dark.toml", False),
        ("%APPDATA%/themes/dark.toml", False),
        ("/home/me/themes/dark.toml", False),
        ("~/.code/themes/dark.toml", False),
        (".cargo/config.toml", True),
        ("~/.config/code/themes/", False),
        ("~/.local/share/code/themes/dark.toml", False),
        ("~/Library/Caches/code/themes/dark.toml", False),
        ("/etc/code/themes/dark.toml", False),
        ("/var/lib/code/themes/dark.toml", False),
        ("node_modules/code/themes/dark.toml", False),
        ("~/.cargo/config.toml", False),
        ("/etc/proxy.toml", False),
    ],
)
def test_a_path_of_the_machine_is_not_the_repos(world, written, is_the_repos):
    files = {
        "themes/dark.toml": "a = 1\n",
        ".cargo/config.toml": "b = 2\n",
        "image/etc/proxy.toml": "c = 3\n",
    }
    tell(world, files | {"lib.rs": CODE}, f"See `{written}`.\n", dict.fromkeys(files))
    assert kinds(world) == [("path_gone", written, None)] * is_the_repos


def test_a_deleted_file_is_blamed_on_the_commit_that_deleted_it(world):
    commit = tell(world, {"src/queue.rs": CODE}, "See `queue.rs`.\n", {"src/queue.rs": None})
    world.code.commit({"src/other.rs": "fn other() {}\n"}, day="2025-03-01")
    assert [(doubt["kind"], doubt["commit"]) for doubt in doubts(world)] == [("path_gone", commit)]


@pytest.mark.filterwarnings("error::FutureWarning")
@pytest.mark.parametrize("others", ["", "[a-Z].log\n[[]id].js\nend\\\n"], ids=["alone", "among odd patterns"])
def test_a_file_that_is_now_ignored_may_still_be_there(world, others):
    after = {"conf/local.toml": None, "conf/.gitignore": f"{others}local.*\n"}
    tell(world, {"conf/local.toml": "a = 1\n"}, "Edit `conf/local.toml`.\n", after)
    assert kinds(world) == []


def test_a_link_from_a_vault_in_its_repo(world):
    inner = World(world.path, vault=type(world.code)(world.code.path / "docs"), code=world.code)
    world.code.commit({"src/queue.rs": CODE, "docs/B.md": "B\n"}, day="2025-01-01")
    world.code.commit({"docs/a/A.md": "[It](../../src/queue.rs#L2), [B](../B.md)\n"}, day="2025-01-02")
    world.code.commit({"src/queue.rs": None, "src/jobs.rs": CODE, "docs/B.md": None}, day="2025-01-03")
    assert [(kind, new) for kind, _, new in kinds(inner)] == [("path_moved", "../../src/jobs.rs#L2")]


def test_the_fix_of_a_links_label_leaves_no_dead_link(world):
    inner = World(world.path, vault=type(world.code)(world.code.path / "docs"), code=world.code)
    lines = {
        "[docs/old/API.md](../old/API.md)": "[docs/new/API.md](../new/API.md)",
        "[see docs/old/API.md here](old/API.md#top)": "[see docs/new/API.md here](../new/API.md#top)",
        "[docs/old/API.md](../new/API.md)": "[docs/new/API.md](../new/API.md)",
        "[src/queue.rs](../../src/queue.rs)": "[src/jobs.rs](../../src/jobs.rs)",
    }
    world.code.commit({"src/queue.rs": CODE, "docs/old/API.md": CODE.upper()}, day="2025-01-01")
    world.code.commit({"docs/a/A.md": "\n\n".join(lines)}, day="2025-01-02")
    moved = {"src/jobs.rs": CODE, "docs/new/API.md": CODE.upper()}
    world.code.commit(moved | {"src/queue.rs": None, "docs/old/API.md": None}, day="2025-01-03")
    assert mended(inner, "a/A.md").split("\n\n") == [*lines.values()]
    assert [each["fix"]["certain"] for each in doubts(inner)] == [False, False, True, True, True]


@pytest.mark.parametrize(
    ("sentence", "added", "expected"),
    [
        ("`step_4` (`q.rs:5`) works.", 6, [("line_drift", "q.rs:5", "q.rs:11")]),
        ("`step_4` (`q.rs:5-6`) works.", 6, [("line_drift", "q.rs:5-6", "q.rs:11-12")]),
        ("It works (`q.rs:5`).", 6, [("line_drift", "q.rs:5", None)]),
        ("`step_9` (`q.rs:5`) works.", 6, [("line_drift", "q.rs:5", None)]),
        ("`step_4` (`q.rs:5`) works.", 2, []),
    ],
)
def test_a_drifted_line_is_renumbered_only_where_a_name_confirms_it(world, sentence, added, expected):
    assert edited(world, "q.rs", CODE, sentence, "fn step_0", "use it;\n" * added + "fn step_0") == expected


def test_a_script_that_got_types_has_moved_and_is_still_imported_by_its_old_name(world):
    before = {
        f"src/{name}": f"const {name[:4]} = 1\n" for name in ("cart.js", "view.js", "till.js", "lost.js")
    }
    after = dict.fromkeys(before) | {"src/cart.ts": "let a: A;\n", "src/view.tsx": "<b/>\n"}
    after |= {"src/till.mjs": "export {};\n", "lib/lost.ts": "let b: B;\n"}
    passages = [
        "Load `./cart.js` first.",
        'Use `import { view } from "./view.js"` there.',
        '```ts\nconst cart = await import("./src/cart.js");\n```',
        "See `src/cart.js`.",
        "Run `node ./src/view.js` once.",
        "Load `./till.js` first.",
        "See `src/lost.js`.",
    ]
    tell(world, before, "\n\n".join(["---\nrepo: code\n---", *passages, ""]), after)
    assert [(each["now"], each["replacement"]) for each in doubts(world)] == [
        ("`src/cart.js` is now `src/cart.ts`", None),
        ("`src/view.js` is now `src/view.tsx`", None),
        ("`src/till.js` is now `src/till.mjs`", None),
        ("`src/lost.js` is gone", None),
    ]
