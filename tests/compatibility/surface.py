"""What a program may rely on, as one fact a line. To record a release, with it installed:

    python -m tests.compatibility.surface > tests/compatibility/vN/surface.txt

Each fact says that something is allowed or is there, so an addition takes none away.
Before a release, add its new commands, settings, tools and API members to the tables in `questions.py`.
"""

import inspect
import json
import os
import shlex
import sys
from functools import partial

import anyio
import click
import platformdirs
from click.testing import CliRunner
from mcp import Client, StdioServerParameters

import stilltrue
from stilltrue.cli.main import stilltrue as cli
from tests.compatibility import questions
from tests.compatibility.machine import scratch_machine
from tests.world import Folder, World


def surface(folder):
    """`folder` is empty, and HOME has a git identity and no settings of ours."""
    facts = {
        *_commands(cli, "stilltrue"),
        *_runs(questions.anchored_world(folder / "cli"), questions.RUNS),
        *(f"prose {fact}" for fact in _runs(questions.prose_world(folder / "prose"), questions.PROSE_RUNS)),
        *(f"reader {fact}" for fact in _runs(questions.reader_world(folder / "read"), questions.READER_RUNS)),
        *_settings(World(folder / "settings")),
        *anyio.run(_tools, questions.anchored_world(folder / "mcp"), questions.CALLS),
        *anyio.run(_tools, questions.prose_world(folder / "prose mcp"), questions.PROSE_CALLS),
        *anyio.run(_tools, questions.reader_world(folder / "read mcp"), questions.READER_CALLS),
        *_api(questions.anchored_world(folder / "api")),
    }
    return sorted(facts)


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


def _runs(world, lines):
    for line in map(str.strip, lines.strip().splitlines()):
        talks = _transcripts(world) if line.startswith("sessions") else []
        result = world.run(*shlex.split(line), *talks, "--json", exit_code=None)
        yield f"exit {line}: {result.exit_code}"
        yield from _keys(f"json {line}: ", json.loads(result.stdout or "{}"))


def _transcripts(world):
    return ["--transcripts", str(world.path / "talks")] if (world.path / "talks").is_dir() else []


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
        "vault": (world.vault.path / ".stilltrue.toml", questions.VAULT_SETTINGS),
        "machine": (platformdirs.user_config_path("stilltrue") / "config.toml", questions.MACHINE_SETTINGS),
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


async def _tools(world, calls):
    world.run("reconcile")
    arguments = ["-m", "stilltrue", "mcp", *world.flags, *_transcripts(world)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    async with Client(server) as client:
        facts = [fact for tool in (await client.list_tools()).tools for fact in _parameters(tool)]
        fingerprint = None
        for name, given in calls:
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


def _api(world):
    """The members that the manual shows, looked up on real objects."""
    for name in stilltrue.__all__:
        yield f"api {name}"
    yield from _signature("open_vault", stilltrue.open_vault)
    vault = stilltrue.open_vault(world.vault.path)
    rename = vault.plan_rename({"Cap": "Limit"})
    examples = {
        "Vault": vault,
        "Note": vault.notes()[0],
        "Link": vault.links()["projects/feed/Cap.md"][0],
        "GitDates": vault.git_dates()["projects/feed/Cap.md"],
        "Migration": rename,
        "Migration.changes[]": rename.changes[0],
        "Migration.moves[]": rename.moves[0],
        "Migration.skipped[]": vault.plan_properties({"Broken.md": {"owner": "me"}}).skipped[0],
        "Result": vault.apply(rename, backend="builtin"),
    }
    for name, members in questions.API_MEMBERS.items():
        for member in filter(partial(hasattr, examples[name]), members.split()):
            yield f"api {name}.{member}"
            if inspect.ismethod(method := getattr(examples[name], member)):
                yield from _signature(f"{name}.{member}", method)


def _signature(name, function):
    parameters = inspect.signature(function).parameters.values()
    for place, parameter in enumerate(parameters):
        yield f"api {name}({parameter.name})"
        if parameter.kind != parameter.KEYWORD_ONLY:
            yield f"api {name}({parameter.name}): in place {place}"
        if parameter.default is not parameter.empty:
            yield f"api {name}({parameter.name}): defaults to {parameter.default!r}"


if __name__ == "__main__":
    with scratch_machine() as folder:
        print(*surface(folder), sep="\n")
