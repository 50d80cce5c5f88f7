"""Name a set of files to git in few pathspecs, as it compares every file with every pathspec."""

from collections.abc import Collection

from stilltrue.git.checkout import Checkout
from stilltrue.paths import folders_of

_FEW = 1000


def pathspecs(checkout: Checkout, paths: Collection[str]) -> list[str]:
    """Where `paths` are most of the vault: the vault, less each other file that is in it or in git.

    The magic is on each path, since `--literal-pathspecs` would reach the user's hooks too.
    """
    if len(paths) > _FEW:
        listed = checkout.git.fields("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        others = {*listed, *checkout.committed_blobs()}.difference(paths)
        # Leaving out a file would also leave out a folder that has taken its name.
        if len(others) < len(paths) and others.isdisjoint(folders_of(paths)):
            return [".", *(f":(exclude,literal){path}" for path in sorted(others))]
    return [f":(literal){path}" for path in paths]
