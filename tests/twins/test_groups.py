import random
import shlex

import pytest

from stilltrue.authoring.new import NearDuplicateError, plan_new
from stilltrue.cache import Cache
from stilltrue.twins.groups import twin_groups
from stilltrue.twins.pairs import Twins
from stilltrue.vault.vault import Vault
from tests.world import Folder, note


def text(topic, seed=0, words=300):
    """Texts of one topic share their words, and only those of one seed their phrases."""
    chance = random.Random(f"{topic}{seed}")
    return " ".join(f"{topic}{chance.randrange(60)}x" for _ in range(words)) + "\n"


def vault_of(path, files):
    Folder(path).write(files)
    return Vault(path, Cache())


def groups(path, files):
    return [
        (group.keep.path, {twin.note.path: twin.likeness.kind for twin in group.twins})
        for group in twin_groups(vault_of(path, files))
    ]


CALLOUT = "> [!warning|stilltrue] Stale\n> " + text("callout", words=400) + "\n"
CHINESE = "队列每次最多取出一百条消息然后交给解析器处理失败的消息会在三秒之后重新尝试直到成功为止"
TWINS = {
    "a copy under another title": (
        {"a/Sockets.md": text("feed") + "One more line.", "b/Why it comes back.md": text("feed")},
        ("a/Sockets.md", {"b/Why it comes back.md": "copy"}),
    ),
    "a copy that is saved, wrapped and marked otherwise": (
        {
            "A.md": text("feed"),
            "B.md": ("\ufeff" + CALLOUT + text("feed").upper().replace(" ", "\n"))
            .replace("\n", "\r\n")
            .encode(),
        },
        ("A.md", {"B.md": "copy"}),
    ),
    "a copy in a script with no spaces": ({"A.md": CHINESE, "B.md": CHINESE}, ("A.md", {"B.md": "copy"})),
    "a copy in another project": (
        {"projects/a/One.md": text("feed"), "projects/b/Two.md": text("feed")},
        ("projects/a/One.md", {"projects/b/Two.md": "copy"}),
    ),
    "plan, design and complete": (
        {f"Queue drain {stage}.md": text(stage) for stage in ("plan", "design", "complete")},
        ("Queue drain design.md", {"Queue drain complete.md": "work", "Queue drain plan.md": "work"}),
    ),
    "a plan and its report, in two folders and on two days": (
        {"plans/2026-01-02-queue-drain.plan.md": text("q"), "reports/QUEUE_DRAIN_SUMMARY.md": text("q", 1)},
        ("reports/QUEUE_DRAIN_SUMMARY.md", {"plans/2026-01-02-queue-drain.plan.md": "work"}),
    ),
    "the stages in one feature's folder": (
        {f"drain/{stage}.md": text("q", stage) for stage in ("design", "tasks")},
        ("drain/design.md", {"drain/tasks.md": "work"}),
    ),
    "a subject that only the headings give": (
        {"a/1.md": "# Plan: queue drain\n" + text("q"), "b/x.md": "# Queue drains\n" + text("q", 1)},
        ("b/x.md", {"a/1.md": "work"}),
    ),
    "a title with one more word, and the same words below": (
        {"Chat command.md": text("chat"), "Chat command setup.md": text("chat", 1, 200)},
        ("Chat command.md", {"Chat command setup.md": "title"}),
    ),
    "an empty one does not live": (
        {"Queue drain design.md": "", "Queue drain plan.md": text("q")},
        ("Queue drain plan.md", {"Queue drain design.md": "work"}),
    ),
    "the anchored one lives": (
        {"A.md": text("feed"), "B.md": note("a.rs", body=text("feed"))},
        ("B.md", {"A.md": "copy"}),
    ),
    "a page that was clipped twice": (
        {"Clippings/A.md": text("q"), "Clippings/B.md": text("q")},
        ("Clippings/A.md", {"Clippings/B.md": "copy"}),
    ),
    "the newer one lives": (
        {
            f"{name}.md": note(updated=f"2026-0{month}-01", body=text("q"))
            for month, name in ((1, "A"), (2, "B"))
        },
        ("B.md", {"A.md": "copy"}),
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_twins(tmp_path, name):
    files, expected = TWINS[name]
    assert groups(tmp_path, files) == [expected]


STRANGERS = {
    "one file name for each feature's report": {
        f"{each}/2026-03-04-{name}.md": f"# {name}: {each}\n{text('report', each + name)}"
        for each in ("login", "billing")
        for name in ("qa-report", "load-test")
    },
    "one title over other words": {f"{each}/Load test.md": text(each) for each in ("login", "billing")},
    "one title over a line each": {
        f"{each}/Load test.md": f"{each} passed." for each in ("Login form", "Export")
    },
    "each folder's index": {f"{each}/index.md": "# All the notes\n" + text("q", each) for each in "ab"},
    "numbered phases": {f"Rollout phase {n} plan.md": text("q", n) for n in (1, 2)},
    "a phase and the one after it": {f"Rollout phase {n} plan.md": text("q", n) for n in (2, 2.5)},
    "a folder's note and a part": {
        f"Hash maps/{n}.md": text("q", n) for n in ("Hash maps", "Open hash maps")
    },
    "dated entries of one name": {
        "Feed snapshot 2026-01-01.md": "# Feed snapshot (spec)\n" + text("q"),
        "Feed snapshot 2026-02-01.md": text("q", 1),
    },
    "placeholders": {
        f"{each}/{name}/{name}.md": text("form", words=30) + text(each, words=20)
        for each in "abcdef"
        for name in ("api-design", "api-docs")
    },
    "parts of one whole": {f"JSON schema {each} group.md": text("q", each) for each in ("review", "index")},
    "a stage word that is the subject": {"Queue.md": "", "Task queue.md": ""},
    "one subject in two projects": {f"projects/{p}/Queue drain plan.md": text("q", p) for p in "ab"},
    "each week's review": {f"Feed review 2026-01-0{n}.md": text("q") + text("w", n, 40) for n in (1, 8)},
    "each round's folder": {f"audit-1.{n}/Data safety.md": text("q", n) for n in (1, 2)},
    "a template's text": {"Templates/t.md": text("form"), "A.md": text("form"), "B.md": text("form")},
    "boilerplate": {f"{each}.md": text("form") + text(each, words=30) for each in "abcdefghijkl"},
    "short stubs": {"A.md": "To be written.", "B.md": "To be written."},
    "what is put away": {
        "A.md": text("q"),
        "_archive/A.md": text("q"),
        "B.md": "> Archived.\n\n" + text("q"),
    },
    "the docs of each release": {f"v{n}.0/Queue.md": text("q") for n in (1, 2)},
    "a page and its clippings": {
        "Queues.md": text("q"),
        "raw/articles/Queues.md": text("q"),
        "Sockets.md": text("s"),
        "inbox/Sockets.md": note(tags="[clippings]", body=text("s")),
    },
    "a page and the source that it names": {
        "A.md": note(sources="[in/B.md]", body=text("q")),
        "in/B.md": text("q"),
        "C.md": note(source='"[[D|the talk]]"', body=text("s")),
        "D.md": text("s"),
    },
    "files for agents": {"CLAUDE.md": text("q"), "AGENTS.md": text("q")},
    "a relation that keeps them apart": {
        "Queue drain design.md": "",
        "Queue drain complete.md": "- implements [[Queue drain design]]",
    },
}


@pytest.mark.parametrize("name", STRANGERS)
def test_strangers(tmp_path, name):
    assert groups(tmp_path, STRANGERS[name]) == []


def test_the_pairs_that_are_tried_grow_with_the_notes_and_not_with_their_square(tmp_path):
    files = {
        f"{n}/Load test results.md": text("form", words=100) + text(f"t{n}y", words=30) for n in range(200)
    }
    vault = vault_of(tmp_path, files)
    assert len(Twins(vault, vault.managed_notes())._candidates()) < 5 * len(files)


def test_the_commands_of_lint_settle_each_group(world):
    world.vault.commit({f"Sam's drain {stage}.md": text("q", stage) for stage in ("plan", "design", "done")})
    findings = world.json("lint", exit_code=1)["findings"]
    assert [row["rule"] for row in findings] == ["twin-notes"] * 2
    for row in findings:
        assert "`Sam's drain design.md`. Keep that note, which " in row["message"]
        world.run(*shlex.split(row["message"].split("`")[-2])[1:])
    assert world.vault.properties("Sam's drain design.md").keys() == {"supersedes"}
    world.run("lint")


def test_settings_that_switched_off_the_rule_on_titles_still_do(world):
    settings = '[lint]\ndisable = ["near-duplicate-title"]'
    world.vault.write({"A.md": text("q"), "B.md": text("q"), ".stilltrue.toml": settings})
    assert world.run("lint").stderr == ""


def test_a_new_note_is_held_to_the_same_rule(tmp_path):
    files = {"Sockets.md": text("feed"), "Queue drain plan.md": "", "login/QA report.md": text("login")}
    vault = vault_of(tmp_path, files)
    for title, body, twin in (
        ("Other", text("feed"), "Sockets"),
        ("Queue drain complete", None, "Queue drain plan"),
    ):
        with pytest.raises(NearDuplicateError) as raised:
            plan_new(vault, title, "reference", body=body)
        assert [each.name for each in raised.value.notes] == [twin]
        assert plan_new(vault, title, "reference", body=body, force=True).changes
    assert plan_new(vault, "QA report", "reference", folder="billing", body=text("billing")).changes


def test_a_page_may_be_written_from_a_clipping_of_its_title(tmp_path):
    vault = vault_of(tmp_path, {"Clippings/Queue drains.md": text("q")})
    assert plan_new(vault, "Queue drains", "reference", body=text("q")).changes


def test_pages_that_a_program_writes_from_one_template_are_no_twins(tmp_path):
    pages = {
        f"cli/tool {noun}{verb}.md": text("flag") + text(noun, len(verb), 100)
        for noun in ("alert", "board", "check", "drain", "event")
        for verb in ("", " get", " list")
    }
    own = {"cli/Guide.md": text("feed"), "cli/How it works.md": text("feed")}
    assert groups(tmp_path / "many", pages | own) == [("cli/Guide.md", {"cli/How it works.md": "copy"})]
    assert groups(tmp_path / "few", dict([*pages.items()][:3]))
