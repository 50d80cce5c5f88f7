import json
import os
import subprocess
import sys

import networkx
import pytest
from click.testing import CliRunner

from stilltrue.cli.main import stilltrue
from stilltrue.codebase.symbols import parsing
from tests.world import Folder

FILES = {
    "shop/__init__.py": "",
    "shop/cart.py": "class Cart:\n    def total(self): ...\n",
    "shop/till.py": "from .cart import Cart\ndef ring(cart: Cart, other): cart.total(), other.total()\n",
}
CALL = ("shop:shop/till.py::ring", "shop:shop/cart.py::Cart.total", "calls")


@pytest.fixture
def repo(tmp_path, monkeypatch):
    repo = Folder(tmp_path / "shop").init()
    repo.commit(FILES)
    monkeypatch.chdir(repo.path / "shop")
    return repo


def export(*flags, exit_code=0):
    result = CliRunner().invoke(stilltrue, ["code", "export", *flags], env={"STILLTRUE_DEBUG": "1"})
    assert result.exit_code == exit_code, result.output
    return result


def edges(*flags):
    return {tuple(edge.values()) for edge in json.loads(export(*flags).stdout)["edges"]}


def test_networkx_loads_it_with_no_vault(repo):
    graph = networkx.node_link_graph(json.loads(export().stdout))
    assert graph.nodes[CALL[1]] == {"kind": "method", "name": "total", "path": "shop/cart.py", "line": 2}
    assert graph.nodes[CALL[0]]["unresolved"] == 1
    assert set(graph.edges(data="relation")) == {
        CALL,
        ("shop:shop/till.py", "shop:shop/cart.py", "imports"),
        ("shop:shop/till.py", "shop:shop/cart.py::Cart", "imports"),
        ("shop:shop/till.py", "shop:shop/till.py::ring", "contains"),
        ("shop:shop/cart.py", "shop:shop/cart.py::Cart", "contains"),
        ("shop:shop/cart.py::Cart", "shop:shop/cart.py::Cart.total", "contains"),
    }


def test_the_working_tree_is_read_unless_a_revision_is_given(repo):
    assert CALL in edges()
    repo.edit("shop/cart.py", "total", "subtotal")
    assert CALL not in edges()
    assert CALL in edges("--rev", "HEAD")
    assert "no revision `nope`" in export("--rev", "nope", exit_code=2).stderr


def test_after_an_edit_only_that_file_is_parsed(repo, monkeypatch):
    export()
    parsed, parse = [], parsing.parse
    monkeypatch.setattr(parsing, "parse", lambda path, data: parsed.append(path) or parse(path, data))
    export()
    repo.edit("shop/cart.py", "class", "\nclass")
    assert CALL in edges()
    assert parsed == ["shop/cart.py"]


def test_another_machine_exports_the_same_bytes(repo, tmp_path):
    clone = repo.clone(tmp_path / "elsewhere" / "shop", "--config", "core.autocrlf=true")
    elsewhere = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "PYTHONHASHSEED": "7"}
    command = [sys.executable, "-m", "stilltrue", "code", "export"]
    assert subprocess.check_output(command, cwd=clone.path, env=elsewhere) == export().stdout_bytes


def test_a_repo_is_found_by_name_or_folder(repo, tmp_path, monkeypatch, home):
    repo.clone(tmp_path / "bare" / "shop.git", "--bare")
    monkeypatch.chdir(home)
    assert "--repo" in export(exit_code=2).stderr
    assert CALL in edges("--repo", str(repo.path))
    assert CALL in edges("--repo", "shop", "--repos", str(tmp_path / "bare"))


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (b"def broken(:\n  (((", ""),
        (b"#" * (parsing.MAX_SOURCE_BYTES + 1), "4 MiB"),
        (b"x = " + b"[" * 3000 + b"]" * 3000, "nested"),
        (b"x = f" + b"().a" * 900, ""),
        (
            b"from .bad import a as b, b as a\nclass A(B): ...\nclass B(A): ...\nA().x(a())",
            "",
        ),
        (bytes(range(256)), ""),
    ],
    ids=["syntax", "huge", "deep", "long", "cycles", "binary"],
)
def test_a_bad_file_costs_only_its_own_edges(repo, content, warning):
    repo.write({"shop/bad.py": content})
    assert CALL in edges()
    assert warning in export().stderr


def test_foreign_keys_are_edges(repo):
    repo.write({"db.sql": "CREATE TABLE a (id int);\nCREATE TABLE b (a_id int REFERENCES a (id));\n"})
    assert ("shop:db.sql::b.a_id", "shop:db.sql::a.id", "references") in edges()


def test_the_recursion_limit_is_put_back(world):
    world.code.commit({"a.py": "def f():\n    f()\n"})
    before = sys.getrecursionlimit()
    assert "calls" in world.run("code", "export", "--repo", "code").stdout
    assert sys.getrecursionlimit() == before < 30_000


def test_the_plugins_of_a_vault_in_the_repo_are_not_its_code(repo):
    before = export().stdout
    repo.commit({"docs/.obsidian/plugins/tasks/main.js": "function load() {}\nload();\n"})
    assert export().stdout == before
