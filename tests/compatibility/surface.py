"""What a program may rely on, as one fact a line. To record a release, with it installed:

    python -m tests.compatibility.surface > tests/compatibility/vN/surface.txt

Each fact says that something is allowed or is there, so an addition takes none away.
Before a release, add its new commands, settings and tools to the tables here.
"""

import inspect
import json
import os
import shlex
import sys
import tempfile
from pathlib import Path

import anyio
import click
import platformdirs
from click.testing import CliRunner
from mcp import Client, StdioServerParameters

import stilltrue
from stilltrue.cli.main import stilltrue as cli
from tests.world import Folder, World, note

# In this order, each with --json.
RUNS = """
    init
    check
    reconcile
    check Cap
    check Nowhere
    queue
    diff Cap
    lint
    hygiene
    doctor
    search drain
    show Cap
    show code:q.py::drain
    notes-for code:q.py
    path Cap Old
    impact HEAD~1 HEAD --repo code
    impact HEAD~1 HEAD --repo code --exit-code
    export
    accept Cap
    check Cap --worktree
    new "Retry thrice" --project feed
    anchor "Retry thrice" code:q.py::push
    supersede Old "Retry thrice"
    migrate rename Cap Limit
    migrate scope-names LOG
    migrate tags
    migrate refs --apply
"""
CALLS = [
    ("search", {"text": "drain"}),
    ("read_note", {"note": "Cap"}),
    ("notes_for", {"code": "code:q.py"}),
    ("show", {"name": "Cap"}),
    ("path", {"start": "Cap", "end": "Old"}),
    ("impact", {"revisions": ["HEAD~1", "HEAD"], "repo": "code"}),
    ("queue", {}),
    ("diff", {"note": "Cap"}),
    ("accept", {"note": "Cap", "reason": "The cap stands."}),
    ("create_note", {"title": "Retry thrice", "body": "Text."}),
    ("anchor", {"note": "Retry thrice", "code": "code:q.py::push"}),
    ("supersede", {"old": "Old", "new": "Retry thrice"}),
]
VAULT_SETTINGS = {
    "reverify_days": ["7"],
    "evidence": ['"commits"', '"diff"', '"none"'],
    "exclude": ['["Archive"]', '"Archive"'],
    "lint.disable": ['["missing-project-tag"]'],
    "repos.code.rev": ['"main"'],
    "repos.code.scip": ['"index.scip"'],
    "repos.code.projects": ['["feed"]'],
}
MACHINE_SETTINGS = {"vault": ['"~/vault"'], "repos": ['["~/code"]']}


def surface(folder):
    """`folder` is empty, and HOME has a git identity and no settings of ours."""
    facts = {
        *_commands(cli, "stilltrue"),
        *_runs(_world(folder / "cli")),
        *_settings(World(folder / "settings")),
        *anyio.run(_tools, _world(folder / "mcp")),
        *_api(),
    }
    return sorted(facts)


def _world(path):
    """It has something for every list of every answer."""
    world = World(path)
    code = "def drain():\n    return 100\n\n\ndef push(item):\n    return [item]\n"
    world.code.commit({"q.py": code, "old.py": "def lone(a):\n    return a * 2 + 1\n"}, day="2025-01-01")
    tagged = {"type": "decision", "tags": "[project/feed]", "verified": "2025-01-02"}
    notes = {
        "projects/feed/Cap.md": note("q.py::drain", body="We drain 100.\n\n- depends_on [[Old]]\n", **tagged),
        "projects/feed/Old.md": note("old.py::lone", body="[[Gone]] [[Caps]] [[Cap#No]] [[LOG]]\n", **tagged),
        "projects/feed/Uses.md": note(body="- depends_on [[Cap]]\n\n`q.py:2`, `no.py:1`\n", **tagged),
        "projects/feed/Invalid.md": note({"symbol": "f"}, tags="[feed]"),
        "projects/feed/LOG.md": "Text.\n",
        "projects/web/LOG.md": "Text.\n",
        "projects/web/docs/Far.md": note(body="[[LOG]]\n", tags="[project/web]"),
        "LOG.md": "Text.\n",
        "Broken.md": "---\ntags: [\n---\n",
        "Gone.md": "Text.\n",
    }
    world.vault.commit(notes, day="2025-01-02")
    world.vault.commit({"Gone.md": None}, day="2025-01-03")
    world.code.git("mv", "old.py", "new.py")
    world.code.commit({"q.py": code.replace("100", "500")}, day="2025-02-01")
    return world


def _commands(command, name):
    yield f"command {name}"
    context = click.Context(command)
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from _commands(command.get_command(context, child), f"{name} {child}")
    arguments = [param for param in command.params if isinstance(param, click.Argument)]
    most = 3 if any(argument.nargs < 0 for argument in arguments) else len(arguments)
    for count in range(sum(argument.required for argument in arguments), most + 1):
        yield f"command {name}: takes {count} arguments"
    for place, argument in enumerate(arguments, 1):
        for choice in getattr(argument.type, "choices", ()):
            yield f"command {name}: argument {place} may be {choice}"
    options = [param for param in command.params if isinstance(param, click.Option)]
    if not any(option.required for option in options):
        yield f"command {name}: needs no flag"
    for option in options:
        for flag in (*option.opts, *option.secondary_opts):
            yield f"flag {name} {flag}: takes {0 if option.is_flag else option.nargs} values"
            if option.multiple:
                yield f"flag {name} {flag}: repeats"
            if not option.is_flag and isinstance(option.default, str | int):
                yield f"flag {name} {flag}: defaults to {option.default}"
            for choice in getattr(option.type, "choices", ()):
                yield f"flag {name} {flag}: may be {choice}"


def _runs(world):
    for line in map(str.strip, RUNS.strip().splitlines()):
        result = world.run(*shlex.split(line), "--json", exit_code=None)
        yield f"exit {line}: {result.exit_code}"
        yield from _keys(f"json {line}: ", json.loads(result.stdout or "{}"))


def _keys(place, value):
    """Each key by its path, and the type of what is not null."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{place}.{key}"
            yield from _keys(f"{place}.{key}", item)
    elif isinstance(value, list):
        yield f"{place}[]"
        for item in value:
            yield from _keys(f"{place}[]", item)
    elif value is not None:
        yield f"{place} is {type(value).__name__}"


def _settings(world):
    files = {
        "vault": (world.vault.path / ".stilltrue.toml", VAULT_SETTINGS),
        "machine": (platformdirs.user_config_path("stilltrue") / "config.toml", MACHINE_SETTINGS),
    }
    for scope, (file, settings) in files.items():

        def is_taken(text, file=file):
            Folder(file.parent).write({file.name: text})
            return CliRunner().invoke(cli, ["queue", "--vault", str(world.vault.path)]).exit_code == 0

        for key, values in settings.items():
            if not is_taken(f"{key} = 1.5"):  # a key that is not read takes anything
                yield from (
                    f"setting {scope} {key} = {each}" for each in values if is_taken(f"{key} = {each}")
                )
        file.unlink()


async def _tools(world):
    world.run("reconcile")
    arguments = ["-m", "stilltrue", "mcp", *world.flags]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    async with Client(server) as client:
        facts = [fact for tool in (await client.list_tools()).tools for fact in _parameters(tool)]
        fingerprint = None
        for name, given in CALLS:
            given = given | ({"fingerprint": fingerprint} if name == "accept" else {})
            answer = (await client.call_tool(name, given)).structured_content or {}
            fingerprint = answer["notes"][0]["fingerprint"] if name == "diff" else fingerprint
            facts += _keys(f"answer {name}: ", answer)
    return facts


def _parameters(tool):
    schema = tool.input_schema
    yield f"tool {tool.name}"
    if tool.annotations.read_only_hint:
        yield f"tool {tool.name}: only reads"
    for name, about in schema["properties"].items():
        for form in about.get("anyOf", [about]):
            yield f"tool {tool.name} {name}: may be {form['type']}"
        if "default" in about:
            yield f"tool {tool.name} {name}: defaults to {about['default']!r}"


def _api():
    for name in stilltrue.__all__:
        yield f"api {name}"
        thing = getattr(stilltrue, name)
        if inspect.isfunction(thing):
            yield from _signature(name, thing)
        elif inspect.isclass(thing):
            for place, field in enumerate(getattr(thing, "_fields", ())):
                yield f"api {name}[{place}] is {field}"
            for member in {*vars(thing), *inspect.get_annotations(thing)}:
                if not member.startswith("_"):
                    yield f"api {name}.{member}"
                    if inspect.isfunction(method := getattr(thing, member, None)):
                        yield from _signature(f"{name}.{member}", method)


def _signature(name, function):
    parameters = (each for each in inspect.signature(function).parameters.values() if each.name != "self")
    for place, parameter in enumerate(parameters):
        yield f"api {name}({parameter.name})"
        if parameter.kind != parameter.KEYWORD_ONLY:
            yield f"api {name}({parameter.name}): in place {place}"
        if parameter.default is not parameter.empty:
            yield f"api {name}({parameter.name}): defaults to {parameter.default!r}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        for variable in [name for name in os.environ if name.startswith(("GIT_", "XDG_", "STILLTRUE_"))]:
            del os.environ[variable]
        os.environ["HOME"] = home
        os.chdir(home)
        Folder(home).write({".gitconfig": "[user]\nname = T\nemail = t@t\n[init]\ndefaultBranch = main\n"})
        print(*surface(Path(home, "worlds")), sep="\n")
