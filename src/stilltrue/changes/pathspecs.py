"""Name a set of files to git in few pathspecs, as it compares every file with every pathspec."""

from collections.abc import Collection

from stilltrue.git.checkout import Checkout
from stilltrue.paths import folders_of

_FEW = 1000


def pathspecs(checkout: Checkout, paths: Collection[str], may_widen: bool) -> list[str]:
    """Return a pathspec for each path or, where they are most of the vault, the vault less the other files.

    The second form also takes a file that is staged a moment later, so it is only for a checked commit.
    The magic is on each path, since `--literal-pathspecs` would reach the user's hooks too.
    """
    if may_widen and len(paths) > _FEW:
        listed = checkout.git.fields("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        others = {*listed, *checkout.committed_blobs()}.difference(paths)
        # Leaving out a file would also leave out a folder that has taken its name.
        if len(others) < len(paths) and others.isdisjoint(folders_of(paths)):
            return [".", *(f":(exclude,literal){path}" for path in sorted(others))]
    return [f":(literal){path}" for path in paths]
