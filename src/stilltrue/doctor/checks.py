"""The table of `doctor`'s checks, and a run of them."""

from collections.abc import Callable, Iterable, Iterator

from stilltrue.doctor import agents, code, obsidian, reader, vault
from stilltrue.doctor.diagnosis import Diagnosis, error, explained
from stilltrue.errors import StilltrueError
from stilltrue.workspace import Workspace

Check = Callable[[Workspace], Iterable[Diagnosis]]

# A check that does not apply yields nothing.
CHECKS: dict[str, Check] = {
    "git": code.check_git,
    "grammars": code.check_grammars,
    "sqlite": vault.check_search,
    "vault": vault.check_vault,
    "commits": vault.check_commits,
    "repos": code.check_repos,
    "queue": vault.check_queue,
    "obsidian": obsidian.check_app,
    "obsidian-settings": obsidian.check_app_settings,
    "obsidian-git": obsidian.check_obsidian_git,
    "merge": obsidian.check_merge_driver,
    "hooks": agents.check_hooks,
    "mcp": agents.check_mcp,
    "reader": reader.check_reader,
    "timer": agents.check_timer,
}


def diagnose(workspace: Workspace, compare: bool = False) -> Iterator[tuple[str, Diagnosis]]:
    """A fault that stops a check is its diagnosis, told once however many checks it stops."""
    checks = CHECKS | ({"compare": obsidian.compare_with_app} if compare else {})
    told = set()
    for name, check in checks.items():
        try:
            yield from ((name, diagnosis) for diagnosis in check(workspace))
        except (StilltrueError, OSError) as fault:
            if str(fault) not in told:
                told.add(str(fault))
                yield name, _diagnosis_of(fault)
            if name == "git":
                return  # little else can be checked without it


def _diagnosis_of(fault: StilltrueError | OSError) -> Diagnosis:
    if isinstance(fault, OSError):
        return error(f"{fault.filename} cannot be read: {fault.strerror}.", "Check its permissions.")
    return explained("error", str(fault))
