"""What keeps a note's sentences from being judged, and the remedy."""

from stilltrue.prose.binding.context import NoteContext, is_telling
from stilltrue.prose.text.mentions import Mention, has_lone_crs

SHALLOW_VAULT = "the vault is in a shallow clone, so its past is unknown. Run `git fetch --unshallow`"

_LEAST_NAMES_OF_A_REPO = 3


def limit_of(case: NoteContext) -> tuple[str, str]:
    """Why this machine cannot judge the note, and why no machine can date it. Either may be ""."""
    if has_lone_crs(case.note):
        return "its lines end in a lone CR, which git takes for no line end. Save it with LF line ends", ""
    named = [*filter(is_telling, case.mentions)]
    return (_lack(case, named), _undated(case, named)) if names_code(case) else ("", "")


def names_code(case: NoteContext) -> bool:
    """Whether the note plainly mentions code. A name like `run()` counts if its repo is known."""
    has_repo = case.home.absent or any(code.has_code for code in case.home.logs)
    return any(
        is_telling(each) or (has_repo and each.form == "span" and each.words) for each in case.mentions
    )


def _lack(case: NoteContext, named: list[Mention]) -> str:
    if case.home.absent:
        return f"the repo {case.home.absent} is not on this machine. Clone it, or name it with --repos"
    for code in sorted(case.tied or case.consulted, key=lambda code: code.repo.name):
        if code.repo.is_shallow:
            return f"{code.repo.name} is a shallow clone, so its past is unknown. Run `git fetch --unshallow`"
    if not any(code.has_code for code in case.tied) and (
        case.home.project
        or len({each.text for each in named}) >= _LEAST_NAMES_OF_A_REPO
        or not case.knows_code
    ):
        return "no known repo has the code that it names. Give your code's folder with --repos, or set `repo`"
    return ""


def _undated(case: NoteContext, named: list[Mention]) -> str:
    if any(case.moment(each).source == "unknown" for each in named):
        return "neither git nor a `date` tells when it was written. Commit the vault, or give it a `date`"
    if any(case.moment(each).source == "import" and _may_have_gone(case, each) for each in named):
        return "it came with an import, so what had gone by then is unknown. Give an older note a `date`"
    return ""


def _may_have_gone(case: NoteContext, mention: Mention) -> bool:
    repos = case.repos_for(mention) or list(case.consulted)
    has_past = any(case.window(code, mention).first for code in repos)
    return has_past and not any(case.knows(code, mention) for code in repos)
