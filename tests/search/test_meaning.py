"""With a model of a few words that is built here, and with the real one if STILLTRUE_MODEL names it."""

import json
import os
import subprocess
import sys

import numpy
import onnx
import pytest

from stilltrue.cache import Cache, cache_folder
from stilltrue.config import machine_config_path
from stilltrue.index.notes import open_index
from stilltrue.search.meaning import Meaning
from stilltrue.search.model import Model
from stilltrue.search.query import search
from stilltrue.vault.vault import Vault
from tests.mcp.test_server import serving
from tests.world import Folder, World, note

REAL_MODEL = os.environ.get("STILLTRUE_MODEL")
SYNONYMS = [["car", "automobile"], ["wash", "clean"], ["money", "cash"], ["sprint"]]


def build_model(folder, synonyms=SYNONYMS):
    """Each word is the axis of its synonyms, and any other is nothing."""
    words = [("?", len(synonyms)), *((word, axis) for axis, group in enumerate(synonyms) for word in group)]
    table = numpy.eye(len(synonyms) + 1, len(synonyms), dtype="f4")[[axis for _, axis in words]]
    make = onnx.helper
    graph = make.make_graph(
        [make.make_node("Gather", ["table", "input_ids"], ["states"])],
        "words",
        [make.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, [None, None])],
        [make.make_tensor_value_info("states", onnx.TensorProto.FLOAT, None)],
        [onnx.numpy_helper.from_array(table, "table")],
    )
    vocabulary = {word: number for number, (word, _) in enumerate(words)}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "?"},
    }
    weights = make.make_model(graph, ir_version=8, opset_imports=[make.make_opsetid("", 13)])
    Folder(folder).write({"tokenizer.json": json.dumps(tokenizer), "model.onnx": weights.SerializeToString()})
    return str(folder)


@pytest.fixture
def world(tmp_path):
    """One level down, so that the home of its MCP server is its own too."""
    return World(tmp_path / "world")


@pytest.fixture
def model(world):
    chores = "# Chores\n\nOn Sundays.\n\n## Outside\n\nWash the car.\n"
    world.vault.commit({"Chores.md": chores, "Money.md": note(type="decision", body="Count the money.\n")})
    return build_model(world.path / "model")


@pytest.fixture
def embedded(monkeypatch):
    texts, vector = [], Model.vector

    def watched(self, text, is_query=False):
        texts.extend([] if is_query else [text])
        return vector(self, text, is_query)

    monkeypatch.setattr(Model, "vector", watched)
    return texts


def paths(world, *args):
    return [hit["path"] for hit in world.json("search", *args, exit_code=0)["notes"]]


def turn_on(model, file=None):
    file = file or machine_config_path()
    Folder(file.parent).write({file.name: f'semantic = true\nsemantic_model = "{model}"\n'})


def test_other_words_for_the_same_thing_are_found(world, model):
    assert paths(world, "clean automobile") == []
    found = world.json("search", "clean automobile", "--semantic", "--model", model)
    assert (found["semantic"], found["matched"], found["warnings"]) == (True, "any", [])
    assert [(hit["path"], hit["heading"], hit["snippet"]) for hit in found["notes"]] == [
        ("Chores.md", "Outside", "Wash the car.")
    ]
    assert paths(world, "cash automobile", "--model", model, "--type", "decision") == ["Money.md"]


def test_the_very_words_still_come_first(world, model):
    world.vault.write({"Log.md": "The automobile took money, money and more money.\n"})
    assert paths(world, "automobile", "--model", model) == ["Log.md", "Chores.md"]
    assert paths(world, '"automobile"', "--model", model) == ["Log.md"]


def test_only_changed_passages_are_embedded_again(world, model, embedded):
    paths(world, "--model", model)
    embedded.clear()
    world.vault.edit("Chores.md", "Sundays", "Mondays")
    assert paths(world, "automobile", "--model", model) == ["Chores.md"]
    assert embedded == ["Chores: On Mondays."]


def test_vectors_are_those_of_the_model_in_use_and_may_be_damaged(world, model):
    assert paths(world, "automobile", "--model", model) == ["Chores.md"]
    [file] = cache_folder().glob("vectors/*")
    file.write_bytes(b"damaged" * 1000)
    assert paths(world, "automobile", "--model", model) == ["Chores.md"]
    build_model(model, [["money", "automobile"], ["car"]])
    assert paths(world, "automobile", "--model", model) == ["Money.md"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        ({"model.onnx": None}, "has no ONNX sentence model"),
        ({"model.onnx": "a pointer"}, "cannot be run"),
        ({"tokenizer.json": "{"}, "cannot be run"),
    ],
)
def test_without_a_model_it_says_so_and_searches_by_words(world, model, spoil, cause):
    Folder(model).write(spoil)
    result = world.run("search", "wash", "--model", model, "--json")
    found = json.loads(result.stdout)
    assert ([hit["path"] for hit in found["notes"]], found["semantic"]) == (["Chores.md"], False)
    assert cause in found["warnings"][0] and "by words alone" in result.stderr


def test_without_the_extra_it_says_how_to_install_it(world, model, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert "[semantic]" in world.run("search", "wash", "--semantic").stderr


def test_without_a_network_it_searches_by_words(world, model, home):
    call = [sys.executable, "-m", "stilltrue", "search", "wash", "--semantic", *world.flags]
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(home), "HF_HUB_CACHE": str(home)}
    done = subprocess.run(call, env=os.environ | offline, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("Chores.md\t") and "cannot be downloaded" in done.stderr


def test_the_setting_turns_it_on(world, model):
    turn_on(model)
    assert (paths(world, "automobile"), paths(world, "automobile", "--no-semantic")) == (["Chores.md"], [])
    turn_on(model, world.path.parent / "server-home" / machine_config_path().relative_to(os.environ["HOME"]))
    with serving(world.path, world.code.path) as agent:
        assert [hit["path"] for hit in agent.ask("search", text="automobile")["notes"]] == ["Chores.md"]


def test_an_agent_is_not_kept_waiting_for_a_whole_vault(world, model, embedded):
    world.vault.write(dict.fromkeys(["A.md", "B.md"], "".join(f"Sentence {at}. " for at in range(9000))))
    found = search(open_index(Vault(world.vault.path, Cache())), "wash", meaning=Meaning(Cache(), model))
    assert (embedded, found.is_semantic, len(found.hits)) == ([], False, 1)
    assert "Run `stilltrue search --semantic` once" in found.warnings[0]


def test_new_refuses_a_title_in_other_words_once_it_is_on(world, model):
    world.vault.commit({"Wash the car.md": note(), "Sprint 12.md": note()})
    world.run("new", "Clean an automobile", "--dry-run")
    turn_on(model)
    assert "Wash the car.md" in world.run("new", "Clean an automobile", exit_code=2).stderr
    world.run("new", "Clean an automobile", "--force")
    world.run("new", "Sprint 13")
    turn_on("./gone")
    assert "by words alone" in world.run("new", "Something else").stderr


@pytest.mark.skipif(not REAL_MODEL, reason="downloads a model; set STILLTRUE_MODEL to its name")
def test_a_real_model(world):
    notes = {
        "Backoff": "After a socket drops we reconnect, doubling the delay on each attempt.",
        "Prices": "Amounts are integers of cents, because floats round badly.",
        "Revocation": "To lock a stolen laptop out, delete its token from the session table.",
    }
    world.vault.write({f"{name}.md": text for name, text in notes.items()})
    questions = ["retrying lost connections", "representing money precisely", "thief took my computer"]
    assert [paths(world, question) for question in questions] == [[], [], []]
    firsts = [paths(world, question, "--model", REAL_MODEL)[0] for question in questions]
    assert firsts == [f"{name}.md" for name in notes]
