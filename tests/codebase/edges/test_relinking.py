"""After an edit, the graph is that of a fresh build, and few files are linked for it."""

import random
import re
from itertools import count
from pathlib import PurePath

import pytest

from stilltrue.actions.code import open_inquiry
from stilltrue.codebase.edges.building import build
from stilltrue.codebase.edges.graph import CodeGraph
from stilltrue.codebase.edges.linking import Linker
from stilltrue.codebase.edges.loading import MANIFEST, code_graph
from stilltrue.progress import no_progress
from tests.codebase.edges.test_cases import CASES
from tests.world import Folder

UNUSED_KEYS = count()


def opened(folder):
    return open_inquiry(str(folder), None, None, (), no_progress)


def check(folder):
    with opened(folder) as inquiry:
        tree = inquiry.call_graph.repo.worktree
        blobs = {path: tree.entry(path).id for path in sorted(tree.files())}
        fresh = CodeGraph(build(tree, blobs, [*filter(MANIFEST.search, blobs)], str(next(UNUSED_KEYS))))
        graph = code_graph(tree)
        assert ({*graph.edges()}, graph.unresolved()) == ({*fresh.edges()}, fresh.unresolved())


def edited(text, words, chance):
    """With one word changed for another, with one line dropped, moved or doubled, or with nothing left."""
    lines, found = text.splitlines(keepends=True), [*re.finditer(r"\w+", text)]
    if chance.random() < 0.2:
        return ""
    if found and chance.random() < 0.6:
        word = chance.choice(found)
        return text[: word.start()] + chance.choice(words) + text[word.end() :]
    line = lines.pop(chance.randrange(len(lines))) if lines else "\n"
    for _ in range(chance.randrange(3)):
        lines.insert(chance.randint(0, len(lines)), line)
    return "".join(lines)


@pytest.fixture
def linked(tmp_path, monkeypatch):
    """What gives the names of the files that are linked to bring the graph up to date."""

    def names():
        paths, link = [], Linker.link
        with monkeypatch.context() as patch, opened(tmp_path) as inquiry:
            patch.setattr(Linker, "link", lambda *given: paths.append(given[1].path) or link(*given))
            code_graph(inquiry.call_graph.repo.worktree)
        return {PurePath(path).stem for path in paths}

    return names


SEVERAL_FILES = [pytest.param(case.values[0], id=case.id) for case in CASES if len(case.values[0]) > 1]


@pytest.mark.parametrize("edits", [4, pytest.param(40, marks=pytest.mark.long)])
@pytest.mark.parametrize("files", SEVERAL_FILES)
def test_any_edit_gives_the_graph_of_a_fresh_build(tmp_path, files, edits):
    chance, repo, now = random.Random(edits), Folder(tmp_path).init(), dict(files)
    words = re.findall(r"\w+", " ".join(files.values()))
    for _ in range(edits):
        for path, text in now.items():
            repo.write({path: text.encode()}) if text else (tmp_path / path).unlink(missing_ok=True)
        check(tmp_path)
        path = chance.choice([*files])
        now[path] = edited(now[path], words, chance) if now[path] == files[path] else files[path]


RUST = {
    "lib.rs": "mod job; mod queue; mod clock; mod main_loop; mod extra;\n",
    "job.rs": "pub struct Job;\nimpl Job { pub fn run(&self) {} }\n"
    "pub struct Task;\nimpl Task { pub fn run(&self) {} }\n",
    "queue.rs": "use crate::job::*;\npub fn next() -> Job { todo!() }\n",
    "clock.rs": "pub trait Tick { fn tick(&self) {} }\npub fn next() {}\nfn wait() { next(); }\n",
    "main_loop.rs": "fn turn() { crate::queue::next().run(); crate::queue::next().tick(); }\n",
    "extra.rs": "// nothing\n",
}
PYTHON = {
    "job.py": "class Job:\n    def run(self): ...\nclass Task:\n    def run(self): ...\n",
    "maker.py": "from job import Job, Task\ndef make():\n    print()\n    return Job()\n",
    "relay.py": "from maker import make\ndef relayed():\n    return make()\n",
    "user.py": "from relay import relayed\nrelayed().run()\n",
    "other.py": "from job import Job\nJob().run()\n",
}


@pytest.mark.parametrize(
    ("files", "path", "old", "new", "others"),
    [
        (RUST, "queue.rs", "todo!()", "\nlet a = Task; a.run(); Job", ""),
        (RUST, "job.rs", "pub struct Job;", "pub fn idle<T>(a: T) {}\npub struct Job;", ""),
        (RUST, "queue.rs", "-> Job", "-> Task", "main_loop"),
        (RUST, "extra.rs", "// nothing", "impl crate::clock::Tick for crate::job::Job {}", "main_loop"),
        (RUST, "extra.rs", "// nothing", "impl crate::job::Job { fn tick(&self) {} }", "main_loop"),
        (RUST, "extra.rs", "// nothing", "impl<T> crate::clock::Tick for T {}", "main_loop"),
        (PYTHON, "maker.py", "print()", "Task().run()", ""),
        (PYTHON, "maker.py", "return Job()", "return Task()", "relay user"),
    ],
)
def test_only_the_files_that_an_edit_bears_on_are_linked(tmp_path, linked, files, path, old, new, others):
    repo = Folder(tmp_path).init()
    repo.write(files)
    check(tmp_path)
    repo.edit(path, old, new)
    assert linked() == {PurePath(path).stem, *others.split()}
    check(tmp_path)


def test_a_new_module_links_only_the_files_that_name_it(tmp_path, linked):
    repo = Folder(tmp_path).init()
    repo.write(RUST | {"extra.rs": "fn go() { crate::later::start(); }\n"})
    check(tmp_path)
    repo.write({"later.rs": "pub fn start() {}\n", "lib.rs": RUST["lib.rs"] + "mod later;\n"})
    assert linked() == {"lib", "later", "extra"}
    check(tmp_path)


def test_what_a_cycle_gives_does_not_depend_on_the_files_linked_before(tmp_path):
    repo = Folder(tmp_path).init()
    repo.write(
        {
            "a.py": "from ring import one\none().run()\n",
            "b.py": "from ring import two\ntwo().run()\n",
            "ring.py": "class A:\n    def run(self): ...\nclass B:\n    def run(self): ...\n"
            "def one(): return A() if x else two()\ndef two(): return B() if x else one()\n",
        }
    )
    check(tmp_path)
    repo.edit("b.py", "two()", "\ntwo()")
    check(tmp_path)
