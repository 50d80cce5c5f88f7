"""Where a new note goes, and what its file is called."""

import re
import unicodedata
from collections import Counter
from itertools import chain, count
from pathlib import Path

from stilltrue.errors import StilltrueError
from stilltrue.git.location import checkout_around
from stilltrue.paths import folded, real_path
from stilltrue.patterns import regex
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.projects import Projects
from stilltrue.vault.vault import Vault

# No link can hold `# ^ [ ] |`, and some system that syncs the vault refuses each of the others.
_UNFIT = regex(r'[#^\[\]|*"\\/<>:?`\x00-\x1f\x7f]|%%')
# Windows opens a device for such a name, and git there refuses to check it out.
_DEVICE = regex(r"^(?:con|prn|aux|nul|com[1-9]|lpt[1-9])(?=$|\.)", re.IGNORECASE)
_LONGEST_NAME_BYTES = 150


def given_folder(vault: Vault, folder: str) -> str:
    """A folder from the vault's root, or an absolute one inside it, as the vault spells it."""
    absolute = real_path(vault.root / folder.replace("\\", "/"))
    if not absolute.is_relative_to(vault.root):
        raise StilltrueError(f"The folder `{folder}` is outside the vault. Give one inside {vault.root}.")
    spelled = ""
    for part in absolute.relative_to(vault.root).parts:
        if part.startswith("."):
            raise StilltrueError(
                f"Obsidian does not show the folder `{folder}`. Give one with no leading dot."
            )
        depth = spelled.count("/")
        twins = (path for path in vault.files if folded(path).startswith(folded(f"{spelled}{part}/")))
        exists = (vault.root / spelled / part).is_dir()
        spelled += f"{part if exists else next((path.split('/')[depth] for path in twins), part)}/"
    return spelled.removesuffix("/")


def project_at(vault: Vault, folder: Path) -> str | None:
    """The project whose folder in the vault, or whose code checkout, holds `folder`."""
    projects = Projects(vault.managed_notes())
    if folder.is_relative_to(vault.root):
        return projects.around(f"{folder.relative_to(vault.root).as_posix()}/")
    checkout = checkout_around(folder)
    return projects.named(checkout.root.name) if checkout else None


def usual_folder(vault: Vault, projects: Projects, project: str | None, note_type: str) -> str:
    """Where the project keeps notes of this type, else its own folder, else where Obsidian would put it."""
    fellows = [note for note in vault.managed_notes() if project and projects.of(note) == project]
    at_home = [note for note in fellows if projects.around(note.path) == project]
    alike = Counter(note.path.rpartition("/")[0] for note in at_home or fellows if note.type == note_type)
    if alike:
        return alike.most_common(1)[0][0]
    if at_home:
        parts = at_home[0].path.split("/")
        return "/".join(parts[: 1 + [projects.named(part) for part in parts].index(project)])
    if fellows:
        return Counter(note.path.rpartition("/")[0] for note in fellows).most_common(1)[0][0]
    shelves = (path.partition("/")[0] for path in vault.files if folded(path).startswith("projects/"))
    if project and (shelf := next(shelves, None)):
        return given_folder(vault, f"{shelf}/{file_name(project)}")
    settings = vault.obsidian_settings("app.json")
    is_set = settings.get("newFileLocation") == "folder"
    return given_folder(vault, str(settings.get("newFileFolderPath") or "").strip("/")) if is_set else ""


def file_name(title: str) -> str:
    words = _UNFIT.sub(" ", unicodedata.normalize("NFC", title)).split()
    name = " ".join(words).encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore").strip(". ")
    if not name:
        raise StilltrueError(f"No file name can be made of `{title}`. Give a title with a letter or a digit.")
    return _DEVICE.sub(r"\g<0> note", name)


def free_path(vault: Vault, folder: str, title: str, project: str | None) -> str:
    """A path whose name no other file has, since a namesake could capture the links to that file."""
    name, prefix = file_name(title.removesuffix(".md")), f"{folder}/" if folder else ""
    resolver = Resolver(vault.files)
    scope = project or folder.rpartition("/")[2]
    scoped = [file_name(f"{scope} {name}")] if scope else []
    for taken in (name, *scoped):
        if path := resolver.resolve(f"/{prefix}{taken}.md", ""):
            raise StilltrueError(f"`{path}` exists already. Revise that note, or choose another title.")
    names = chain([name], scoped, (f"{name} {number}" for number in count(2)))
    return prefix + next(name for name in names if not resolver.namesakes(name)) + ".md"
