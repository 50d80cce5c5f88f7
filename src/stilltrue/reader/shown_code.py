"""The files of a repo that a reader may see: tracked text, masked, and no link or file of credentials."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from stilltrue.codebase.repos.repo import Repo
from stilltrue.masking import masked
from stilltrue.patterns import regex
from stilltrue.prose.model.finding import ModelFinding, proof_of

_LARGEST_BYTES = 2**20
_REGULAR_MODES = ("100644", "100755")
_NEVER_SHOWN = regex(
    r"(?i)(?:^|/)(?:\.\.?|\.git|\.obsidian|\.stilltrue|\.ssh|\.aws|\.gnupg|\.kube|\.secrets?|node_modules)(?:/|$)"
)
_CREDENTIALS = regex(
    r"(?i)(?:^|/)(?:[^/]*\.env|\.env[._-][^/]*|\.envrc|\.dev\.vars|[._]netrc|\.(?:npm|pypi|yarn)rc|\.pgpass|\.my\.cnf"
    r"|\.htpasswd|\.git-credentials|\.docker(?:cfg|/config\.json)|\.s3cfg|\.boto|\.vault[_-](?:pass|token)[^/]*"
    r"|kubeconfig[^/]*|auth\.json|id_(?:rsa|dsa|ecdsa|ed25519)[^/]*"
    r"|(?:[^/]*[._-])?(?:secrets?|credentials?|passwords?|service[_-]?account)"
    r"(?:(?:[._-][^/]*)?\.(?:json|ya?ml|toml|ini|cfg|conf|txt|xml|csv|properties|enc))?"
    r"|secrets?/[^/.]*(?:\.(?:json|ya?ml|toml|txt))?"
    r"|[^/]*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|asc|ovpn|tfvars|tfvars\.json|tfstate|tfstate\.backup))$"
)
_EXAMPLE = regex(r"(?i)(?:^|/)\.env[._-](?:example|sample|template)$")
_DOCUMENT = regex(r"(?i)\.(?:md|mdx|markdown|rst|adoc)$")


@lru_cache(maxsize=2**14)
def may_be_shown(path: str) -> bool:
    """Tell by its path whether a file may reach a reader."""
    return not _NEVER_SHOWN.search(path) and (not _CREDENTIALS.search(path) or bool(_EXAMPLE.search(path)))


def is_document(path: str) -> bool:
    return bool(_DOCUMENT.search(path))


def as_text(data: bytes | None) -> str | None:
    """Return a file's text, or None if git lacks it, or it is binary or too large."""
    if data is None or len(data) > _LARGEST_BYTES or b"\0" in data:
        return None
    return data.decode("utf-8-sig", "replace")


class ShownCode:
    """One repo at its judged commit. Answers are checked against git, not against a reader's folder."""

    def __init__(self, repo: Repo) -> None:
        self.repo, self.commit = repo, repo.revision.commit

    @cached_property
    def blobs(self) -> dict[str, str]:
        """The blob of each file, by its path."""
        blobs = {}
        for row in self.repo.git.fields("ls-tree", "-rzl", "--full-tree", self.commit):
            details, _, path = row.partition("\t")
            mode, _, blob, size = details.split()
            if (
                mode in _REGULAR_MODES
                and size.isdigit()
                and int(size) <= _LARGEST_BYTES
                and may_be_shown(path)
            ):
                blobs[path] = blob
        return blobs

    def texts(self) -> Iterator[tuple[str, str]]:
        """Yield each file's path and its text, unmasked."""
        for path, data in zip(self.blobs, self.repo.git.read_each(self.blobs.values()), strict=True):
            if (text := as_text(data)) is not None:
                yield path, text

    def masked_text(self, path: str, text: str) -> str:
        """Mask a file. That most files need no mask is remembered, since finding it out is slow."""
        cache, key = self.repo.sources.cache, f"masked {self.blobs[path]}"
        changed = cache.get(key)
        if changed is None:
            hidden = masked(text)
            cache.put(key, changed := "" if hidden == text else hidden)
        return str(changed or text)

    def lines(self, path: str) -> list[tuple[str, str]]:
        """Return each line of a file as git has it, and masked. A file that is not shown has none."""
        found = self.repo.git.read(self.blobs[path]) if path in self.blobs else None
        if (text := as_text(found and found.data)) is None:
            return []
        return list(zip(text.split("\n"), self.masked_text(path, text).split("\n"), strict=True))

    def has_word(self, word: str) -> bool:
        """Tell whether a file's path or text has the word. Documents do not count: the note may be one."""
        start, end = (r"\b" if re.match(r"\w", letter) else "" for letter in (word[0], word[-1]))
        pattern = re.compile(start + re.escape(word) + end)
        if any(pattern.search(path) for path in self.blobs if not is_document(path)):
            return True
        return any(
            word in text and not is_document(path) and pattern.search(text) for path, text in self.texts()
        )

    def still_proves(self, finding: ModelFinding) -> bool:
        if finding.absent:
            return not self.has_word(finding.absent)
        lines = [hidden for _, hidden in self.lines(finding.path)]
        likeliest_first = [*lines[finding.line - 1 : finding.line], *lines]
        return any(proof_of(line) == finding.proof for line in likeliest_first)
