"""What cannot be known of a note, and what would mend that."""

from stilltrue.prose.code.case import Case
from stilltrue.prose.text.spans import is_compound


def limit_of(case: Case) -> tuple[str, str]:
    """What this machine lacks, and what the note lacks. Either may be ""."""
    named = [
        each
        for each in case.mentions
        if each.form != "link" and (each.file or any(map(is_compound, each.words)))
    ]
    if not named:
        return "", ""
    sources = {case.moment(mention).source for mention in named}
    if "unknown" in sources:
        undated = (
            "neither git nor a `date` tells when it was written. Commit the vault, or give the note a `date`"
        )
    elif "import" in sources:
        undated = (
            "it came with an import, so what had changed before that is unknown. Give an older note a `date`"
        )
    else:
        undated = ""
    return _lack(case), undated


def _lack(case: Case) -> str:
    if case.home.absent:
        return (
            f"the repo {case.home.absent} is not on this machine. Clone it, or name its folder with --repos"
        )
    for code in sorted(case.tied or case.consulted, key=lambda code: code.repo.name):
        if code.repo.is_shallow:
            return f"{code.repo.name} is a shallow clone, so its past is unknown. Run `git fetch --unshallow`"
        if code.absent:
            return (
                f"git lacks a version of {min(code.absent)} in {code.repo.name}. Fetch it, or run `git fsck`"
            )
    return ""
