"""GitPython's persistent `cat-file`, for object names of any length."""

from git.cmd import Git as GitCommand


class ObjectReader(GitCommand):
    __slots__ = ()

    def _parse_object_header(self, header_line: str) -> tuple[str, str, int]:
        """GitPython's own takes only SHA-1. As there, an object that git lacks is a ValueError."""
        name, kind, size = header_line.split()
        return name, kind, int(size)
