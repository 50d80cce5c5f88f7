"""Checks of the Obsidian app, its settings, and the obsidian-git plugin."""

from collections.abc import Iterator

from stilltrue.config import CONFIG_FILE
from stilltrue.doctor.diagnosis import Diagnosis, explained, ok, warning
from stilltrue.hygiene.compare import compare_backends
from stilltrue.obsidian.connection import open_client
from stilltrue.obsidian.git_plugin import SYNCED_REVERIFY_DAYS, has_obsidian_git
from stilltrue.obsidian.registry import read_registry
from stilltrue.obsidian.replies import ObsidianError
from stilltrue.setup.installation import is_executable
from stilltrue.setup.merge import installed_program
from stilltrue.vault.vault import Vault
from stilltrue.wording import some
from stilltrue.workspace import Workspace

_BUILTIN = "so the built-in backend answers"


def check_app(workspace: Workspace) -> Iterator[Diagnosis]:
    """The app is asked only when it has this vault open, since a question would open it."""
    registry = read_registry()
    entry = registry.find(workspace.root)
    if registry.file is None:
        yield ok(f"Obsidian has not run on this machine, {_BUILTIN}.")
    elif entry is None:
        yield warning(
            f"Obsidian does not know this vault, {_BUILTIN}.", 'Open it once with "Open folder as vault".'
        )
    elif not entry.is_open:
        yield ok(f"Obsidian does not have this vault open, {_BUILTIN}.")
    else:
        yield _ask_app(workspace)


def _ask_app(workspace: Workspace) -> Diagnosis:
    try:
        version = open_client(workspace.root).version
    except ObsidianError as fault:
        if fault.cause == "not running":
            return ok(f"Obsidian is not running, {_BUILTIN}.")
        return explained("warning", str(fault))
    if version.is_current:
        return ok(f"Obsidian {version} answers for this vault.")
    return warning(
        f"Obsidian {version} has an early CLI, which may launch the app or hang.",
        "Download the installer of 1.12.7 or later. The app's own update does not replace it.",
    )


def compare_with_app(workspace: Workspace) -> Iterator[Diagnosis]:
    """Asked for by name, so this may open the vault's window, and fails if the app cannot answer."""
    differences = compare_backends(workspace.vault, open_client(workspace.root, may_launch=True))
    remedy = "If that lasts once Obsidian has finished indexing, report it as a bug of stilltrue."
    yield from (warning(f"{difference}.", remedy) for difference in differences)
    if not differences:
        yield ok("Both backends list the same unresolved links, orphans, dead ends and stale notes.")


def check_app_settings(workspace: Workspace) -> Iterator[Diagnosis]:
    if (workspace.root / ".obsidian").is_dir():
        yield from list(_setting_faults(workspace.vault)) or [ok("Bases is on, and renames update links.")]


def _setting_faults(vault: Vault) -> Iterator[Diagnosis]:
    if vault.obsidian_settings("core-plugins.json").get("bases") is False:
        yield warning("Bases is off, so the queue does not open.", "Turn it on in Settings > Core plugins.")
    settings = vault.obsidian_settings("app.json")
    if settings.get("alwaysUpdateLinks") is not True:
        yield warning(
            "Obsidian asks before it updates links, so renames cannot go through the app.",
            'Turn on "Automatically update internal links" in Settings > Files and links.',
        )
    filters = settings.get("userIgnoreFilters")
    prefixes = tuple(filter(None, map(str, filters))) if isinstance(filters, list) else ()
    hidden = (note for note in vault.managed_notes() if note.path.startswith(prefixes))
    if anchored := [note.path for note in hidden if note.get("code_refs")]:
        yield warning(
            f"Obsidian excludes notes that have anchors, so its queue will not show them: {some(anchored)}.",
            'Take them out of "Excluded files" in Settings > Files and links.',
        )


def check_obsidian_git(workspace: Workspace) -> Iterator[Diagnosis]:
    if has_obsidian_git(workspace.vault):
        yield from list(_sync_faults(workspace.vault)) or [ok("No setting of it gets in the way.")]


def check_merge_driver(workspace: Workspace) -> Iterator[Diagnosis]:
    checkout, remedy = workspace.vault.checkout, "Run `stilltrue install merge` on each machine."
    program = checkout and installed_program(checkout)
    if program and is_executable(program):
        yield ok("git merges notes with stilltrue's own lines set aside.")
    elif program:
        yield warning(f"The merge driver starts {program}, which is gone, so git merges by itself.", remedy)
    elif checkout and checkout.git.ask("remote"):
        yield warning(
            "This clone has no merge driver, so another machine's mark can conflict with an edit or a tick.",
            remedy,
        )


def _sync_faults(vault: Vault) -> Iterator[Diagnosis]:
    if vault.config.reverify_days <= 1:
        yield warning(
            "`verified` changes daily, which invites merge conflicts between machines.",
            f"Set `reverify_days = {SYNCED_REVERIFY_DAYS}` in {CONFIG_FILE}.",
        )
    settings = vault.obsidian_settings("plugins/obsidian-git/data.json")
    if settings.get("syncMethod") == "reset":
        yield warning(
            '`syncMethod` is "reset": a pull leaves the files as they are, so the next backup undoes what '
            "other machines did, and deletes the notes that they added.",
            "In the plugin's settings, choose to merge or rebase, unless another service syncs the files.",
        )
    if settings.get("mergeStrategy") in ("ours", "theirs"):
        yield warning(
            f'`mergeStrategy` is "{settings["mergeStrategy"]}", which drops one side of a conflict unseen.',
            "In the plugin's settings, choose none, which is git's default.",
        )
    pulls = settings.get("autoPullOnBoot") or settings.get("autoPullInterval")
    if settings and not settings.get("disablePush"):
        if settings.get("pullBeforePush") is False:
            yield warning(
                "`pullBeforePush` is off, so a push fails once another machine has committed.",
                "In the plugin's settings, turn on pulling on commit-and-sync.",
            )
        elif not pulls and not settings.get("autoSaveInterval"):
            yield warning(
                "The plugin never pulls by itself, so notes marked stale elsewhere look active here.",
                "In the plugin's settings, turn on pulling on startup, or set an interval.",
            )
