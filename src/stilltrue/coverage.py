"""How much of its work a run could judge. One that could judge nothing must not pass for an all-clear."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from stilltrue.errors import StilltrueError
from stilltrue.wording import counted, some

# Other obstacles, such as code that has not merged yet, pass by themselves. These need a new set-up.
_SET_UP_REMEDIES = ("git fetch --unshallow", "--repos", "git fsck", "Commit the vault")


class Coverage(NamedTuple):
    """For each anchor, and each note that names code, what kept it from being judged in full, or ""."""

    anchors: Sequence[str] = ()
    notes: Sequence[str] = ()
    has_findings: bool = False  # which shows that some part was judged
    absent_submodules: Sequence[str] = ()  # of the vault; how many notes they hold cannot be known
    submodule_remedy: str = "Run `git submodule update --init`"

    @property
    def remedy(self) -> str:
        """The cause and its remedy if nothing was judged, for want of repos or of their history."""
        obstacles = Counter([*self.anchors, *self.notes])
        if self.has_findings or "" in obstacles:
            return ""
        commonest = (obstacle for obstacle, _ in obstacles.most_common())
        return next((each for each in commonest if any(words in each for words in _SET_UP_REMEDIES)), "")

    @property
    def shortfall(self) -> str:
        """A line on how much was judged, or "" if all was."""
        return f"{self._counts} {self.unread}".strip()

    @property
    def unread(self) -> str:
        """What to say of the absent submodules, or ""."""
        if not (folders := [*self.absent_submodules]):
            return ""
        which = f"submodule {folders[0]} is" if len(folders) == 1 else f"submodules {some(folders)} are"
        return (
            f"Judged only a part of the vault: the {which} not checked out. "
            f"{self.submodule_remedy}, or add to `exclude` what holds no notes."
        )

    @property
    def _counts(self) -> str:
        if not any(self.anchors) and not any(self.notes):
            return ""
        kinds = (("", self.anchors, "anchor"), ("the sentences of ", self.notes, "note"))
        parts = [
            f"{what}{each.count(''):,} of {counted(len(each), noun)}" for what, each, noun in kinds if each
        ]
        return f"Judged in full: {' and '.join(parts)}{' with mentions of code' if self.notes else ''}."

    def require_some(self) -> None:
        if self.remedy:
            raise StilltrueError(f"Nothing could be judged: {self.remedy}.")

    def as_json(self) -> dict[str, Any]:
        kinds = {"anchors": self.anchors, "notes": self.notes}
        counts = {kind: {"judged": each.count(""), "total": len(each)} for kind, each in kinds.items()}
        return counts | ({"absent_submodules": [*self.absent_submodules]} if self.absent_submodules else {})
