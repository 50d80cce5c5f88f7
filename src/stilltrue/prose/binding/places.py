"""Which repos a note is about, and which of their files a written path may mean."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Set
from typing import Generic, NamedTuple, Protocol, TypeVar

from stilltrue.codebase.history.reads import Reads
from stilltrue.codebase.repos.forges import hosts_of, owner_of
from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import repo_key
from stilltrue.paths import file_name, folded
from stilltrue.patterns import regex
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.web_links import repos_in
from stilltrue.vault.anchors import read_anchors
from stilltrue.vault.note import Note
from stilltrue.vault.projects import Projects, project_key
from stilltrue.vault.review_signs import without_quotes

_IN_EVERY_REPO = regex(
    r"(?:main|lib|mod|index|app|__init__|__main__|build|setup|config|settings|errors?|types|utils?|cli|tests?"
    r"|conftest|models|server|client|cargo|package|pyproject)\.\w+|makefile|dockerfile"
)
# `~/config/app.toml` is not a repo's `config/app.toml`.
_OF_THE_MACHINE = regex(r"~/|/(?:etc|usr|var|home|Users|root)/")
_HOST = regex(r"\w[\w.]*\.(?:com|org|io|net|dev)")
# Under these, a folder named like the repo holds the program's settings, data or installed copy.
_NOT_A_CLONE = regex(
    r"/(?:\.\w[^/]*|etc|var(?!/www/|/home/)|share|library|appdata|node_modules|site_packages|vendor)/"
)


class Log(Protocol):
    """A repo's past, as far as tying a note to it needs."""

    repo: Repo
    holds_vault: bool

    def paths_named(self, file: str) -> list[str]: ...


L = TypeVar("L", bound=Log)


class Place(NamedTuple, Generic[L]):
    log: L
    path: str
    is_exact: bool = False  # the whole path was written, and it has a folder
    needs_name: bool = False  # a guess, unless the sentence names what is there

    def __str__(self) -> str:
        return f"{self.log.repo.name}:{self.path}"


class Home(NamedTuple, Generic[L]):
    """What a note says about its repos."""

    logs: list[L]
    project: str | None
    absent: str | None  # a repo that it names and that this machine lacks
    folder: str  # from the root of the checkout around the vault


class RepoFinder(Generic[L]):
    def __init__(self, logs: list[L], projects: Projects, notes: Iterable[Note], prefix: str):
        """`prefix` is the vault's folder in the checkout around it."""
        self.all, self._projects, self.prefix = logs, projects, prefix
        self.reads = Reads()  # for the logs to share, where answers are cached
        self.by_name = {repo_key(log.repo.name): log for log in logs}
        self._by_project: dict[str, list[L]] = {}
        for log in logs:
            for name in {*map(project_key, (log.repo.name, *log.repo.config.projects))}:
                self._by_project.setdefault(name, []).append(log)
        names = {project_key(projects.of(note) or "") for note in notes}
        self._claimed = {log for name in names for log in self._by_project.get(name, ())}
        self._has_one_project = len(names - {""}) == 1

    def home(self, note: Note) -> Home[L]:
        project = self._projects.of(note)
        folder = posixpath.dirname(self.prefix + note.path)
        value = note.get("repo") or note.get("repos") or []
        if names := [str(name) for name in (value if isinstance(value, list) else [value])]:
            # Also as `owner/name`, a URL or a link.
            keys = (repo_key(name.strip("[]'/ ").rpartition("/")[2]) for name in names)
            named = [self.by_name[key] for key in keys if key in self.by_name]
            return Home(named, project, None if named else names[0], folder)
        # A project that the note states outranks the folder that it lies in.
        for name in [note.project] if note.project else [project or "", *note.path.split("/")[-2::-1]]:
            if logs := self._by_project.get(project_key(name)):
                return Home(logs, project, None, folder)
        anchored = [self.by_name.get(repo_key(anchor.repo)) for anchor in read_anchors(note)]
        in_folder = self._by_project.get(project_key(self._projects.around(note.path) or ""), [])
        around = [log for log in self.all if log.holds_vault and self.prefix]
        return Home(list(dict.fromkeys(filter(None, anchored))) or in_folder or around, project, None, folder)

    def is_settled(self, home: Home[L]) -> bool:
        """Whether a note's repos are known without a look at what it mentions."""
        return bool(home.logs or home.absent) or all(log.holds_vault for log in self.all)

    def owners(self, note: Note) -> list[str]:
        """The owner and hosts of each repo that the note may link to, which decide what its links mean."""
        names = {repo_key(address.partition("/")[2]) for address in repos_in(without_quotes(note.text))}
        repos = (self.by_name[name].repo for name in sorted(names & self.by_name.keys()))
        return [each for repo in repos for each in (owner_of(repo), *hosts_of(repo))]

    def circles(self, home: Home[L], written: str, repo: str, words: Set[str]) -> Iterator[list[Place[L]]]:
        """The files that may be meant, in groups from the nearest to the farthest."""
        if named := self.by_name.get(repo_key(repo)):
            yield matches(named, written, home)
            return
        folders = [repo_key(folder) for folder in written.split("/")[:-1]]
        in_path = [self.by_name[folder] for folder in folders if folder in self.by_name]
        in_sentence = [self.by_name[word] for word in sorted(words & self.by_name.keys())]
        near = dict.fromkeys([*home.logs, *in_path, *in_sentence])
        yield [place for log in near for place in matches(log, written, home)]
        if not home.absent:
            far = (log for log in self.all if log not in near)
            places = (place for log in far for place in matches(log, written, home))
            yield [
                place._replace(needs_name=place.needs_name or self._is_guess(home, place), is_exact=False)
                for place in places
            ]

    def _is_guess(self, home: Home[L], place: Place[L]) -> bool:
        """The note's own repo may have lost the file, or may be missing from this machine."""
        if any(not log.holds_vault for log in home.logs):
            return True
        if not home.project or self._has_one_project:
            return False
        return place.log in self._claimed or bool(_IN_EVERY_REPO.fullmatch(file_name(place.path)))


def is_address_of(repo: Repo, address: str) -> bool:
    """Whether `owner/name` may be this repo. With no remote on a forge, only the name can tell."""
    owner, _, name = address.partition("/")
    return repo_key(name) == repo_key(repo.name) and repo_key(owner_of(repo) or owner) == repo_key(owner)


def is_anothers(repo: Repo, mention: Mention, text: str) -> bool:
    """Whether the mention is in a link into another repo, or in a sentence about another owner's namesake."""
    if mention.address:
        return not is_address_of(repo, mention.address)
    linked = repos_in(text[slice(*mention.sentence)])
    namesakes = [each for each in linked if repo_key(each.partition("/")[2]) == repo_key(repo.name)]
    return bool(namesakes) and not any(is_address_of(repo, each) for each in namesakes)


def may_mean(written: str, place: Place[L], home: Home[L]) -> bool:
    return bool(matches(place.log, written, home, [place.path]))


def matches(log: L, written: str, home: Home[L], among: list[str] | None = None) -> list[Place[L]]:
    paths = among or log.paths_named(written)
    if log.holds_vault and written.startswith(("./", "../")):
        linked = posixpath.normpath(posixpath.join(home.folder, written))
        if linked in paths:
            return [Place(log, linked, is_exact=True)]
    if not paths:
        return []
    ending = folded(re.sub(r"^(?:.*\.\.\.|~|\.\.?)?/(?:\.\.?/)*", "", written))
    is_absolute = bool(re.match(r"/|~/|[A-Za-z]:/", written))
    places = []
    for path in paths:
        known = folded(path)
        if f"/{known}".endswith(f"/{ending}"):
            is_outside = bool(_OF_THE_MACHINE.match(written))
            is_exact = known == ending and "/" in written and not is_outside
            places.append(Place(log, path, is_exact, needs_name=is_outside))
        elif ending.endswith(f"/{known}"):
            above = [repo_key(folder) for folder in ending.removesuffix(f"/{known}").split("/")]
            if (
                len(above) > 2
                and _HOST.fullmatch(above[-3])
                and not is_address_of(log.repo, "/".join(above[-2:]))
            ):
                continue  # as in Go's `github.com/owner/name/queue.go`
            is_root = _is_clone(above, repo_key(log.repo.name))
            # Under another name it may be a second clone, or a library with the same layout.
            if is_root or is_absolute:
                places.append(Place(log, path, is_exact=is_root, needs_name=not is_root))
    return places


def _is_clone(folders: list[str], name: str) -> bool:
    """Whether this path of folders leads to a checkout of the repo `name`."""
    if folders[-1] != name:
        return name in folders and "worktrees" in "".join(folders[-2:-1])
    above = f"/{'/'.join(folders[:-1])}/"
    return "worktrees" in above or not _NOT_A_CLONE.search(above)
