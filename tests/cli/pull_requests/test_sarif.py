"""Set STILLTRUE_SARIF_SCHEMA to a copy of the published schema, and every log here is checked against it."""

import json
import os
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest

from stilltrue.cli.pull_requests.sarif import _region
from stilltrue.vault.note import parse_note
from tests.cli.pull_requests.change import NOTES, change_code, write_notes
from tests.world import Folder

SCHEMA = os.environ.get("STILLTRUE_SARIF_SCHEMA")
IMPACT = ("impact", "HEAD~1..HEAD", "--repo", "code")


def run_of(world, *command, exit_code=0):
    log = json.loads(world.run(*command, "--sarif", exit_code=exit_code).stdout)
    if SCHEMA:
        import jsonschema

        jsonschema.validate(log, json.loads(Path(SCHEMA).read_text()))
    [run] = log["runs"]
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} == {r["ruleId"] for r in run["results"]}
    return run


def place(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]["startLine"]


def apply_as_an_editor(run):
    for change in (c for r in run["results"] for fix in r.get("fixes", ()) for c in fix["artifactChanges"]):
        where = change["artifactLocation"]
        address = urljoin(run["originalUriBaseIds"][where["uriBaseId"]]["uri"], where["uri"])
        file = Path(unquote(urlsplit(address).path))
        lines = file.read_bytes().decode("utf-8-sig").splitlines(keepends=True)
        [replacement] = change["replacements"]
        region, new = replacement["deletedRegion"], replacement["insertedContent"]["text"]
        line = lines[region["startLine"] - 1]
        lines[region["startLine"] - 1] = (
            line[: region["startColumn"] - 1] + new + line[region["endColumn"] - 1 :]
        )
        file.write_bytes("".join(lines).encode())


def test_audit_points_at_the_doubted_words(world):
    write_notes(world)
    change_code(world)
    results = {each["ruleId"]: each for each in run_of(world, "audit", exit_code=1)["results"]}
    assert {kind: place(each["locations"][0]) for kind, each in results.items()} == {
        "sentence/gone": ("docs/Flush.md", 1),
        "sentence/value": ("docs/Retry%20%C3%A9.md", 1),
    }
    gone = results["sentence/gone"]
    region = gone["locations"][0]["physicalLocation"]["region"]
    assert NOTES["Flush.md"][region["startColumn"] - 1 : region["endColumn"] - 1].strip("`") == "flush_now"
    assert (gone["level"], "fixes" in gone) == ("error", False)
    assert "(Retry {{more}})" in gone["message"]["text"]
    assert results["sentence/value"]["fixes"][0]["properties"] == {"certain": False}


@pytest.mark.parametrize("command", [("audit",), (*IMPACT, "--exit-code")])
@pytest.mark.parametrize("opening", ["", "\ufeff", "\ufeff# Title\r\n\r\n", "🚀 e\u0301\t"])
def test_an_editor_can_make_the_fix(world, command, opening):
    write_notes(world, {"Retry é.md": f"{opening}It retries `MAX_RETRIES` (3) times.".encode()})
    change_code(world)
    apply_as_an_editor(run_of(world, *command, exit_code=1))
    assert world.vault.read("Retry é.md") == opening.lstrip("\ufeff") + "It retries `MAX_RETRIES` (10) times."


def test_a_repeated_doubt_has_a_fingerprint_of_its_own(world):
    write_notes(world, {"Flush.md": "Call `flush_now` last.\n\nThe timer runs `flush_now` too.\n"})
    change_code(world)
    first, second = run_of(world, "audit", exit_code=1)["results"]
    assert first["partialFingerprints"] != second["partialFingerprints"]


def test_a_removed_line_goes_with_its_end():
    region = _region(parse_note("a.md", b"one\r\ntwo\r\n"), 2, 1, "two\r\n")
    assert region == {"startLine": 2, "startColumn": 1, "endLine": 3, "endColumn": 1}


def test_impact_points_at_the_change_and_relates_the_note(world):
    write_notes(world)
    change_code(world)
    results = {each["ruleId"]: each for each in run_of(world, *IMPACT)["results"]}
    assert {each["level"] for each in results.values()} == {"warning"}
    anchor, value = results["anchor/code_changed"], results["sentence/value"]
    assert (place(anchor["locations"][0]), place(anchor["relatedLocations"][0])) == (
        ("src/queue.rs", 3),
        ("docs/Cap.md", 1),
    )
    assert place(value["locations"][0]) == ("src/queue.rs", 1)


def test_a_log_is_whole_unless_a_limit_is_given(world):
    write_notes(world, {f"Cap {number}.md": NOTES["Cap.md"] for number in range(52)})
    change_code(world)
    results = run_of(world, *IMPACT)["results"]
    assert len({each["partialFingerprints"]["stilltrue/v1"] for each in results}) == 52
    [invocation] = run_of(world, *IMPACT, "--limit", "2")["invocations"]
    [told] = invocation["toolExecutionNotifications"]
    assert told["message"]["text"] == "50 more notes left out by --limit."


def test_no_finding_is_an_empty_log_and_no_judgement_is_none(world):
    write_notes(world)
    assert run_of(world, "audit")["results"] == []
    change_code(world)
    shallow = world.code.clone(world.path / "shallow" / "repos" / "code", "--depth", "1")
    world.path, world.vault = world.path / "shallow", Folder(shallow.path / "docs")
    assert world.run("audit", "--sarif", exit_code=2).stdout == ""


@pytest.mark.parametrize("command", ["audit --json", "audit --touched", "impact --github"])
def test_flags_that_print_something_else_are_refused(world, command):
    assert "SARIF has no place" in world.run(*command.split(), "--sarif", exit_code=2).stderr
