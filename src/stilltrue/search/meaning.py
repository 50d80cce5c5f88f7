"""How near in meaning notes are to a text, by a sentence model."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from stilltrue.cache import Cache
from stilltrue.config import read_machine_config
from stilltrue.index.notes import Index
from stilltrue.index.sections import passage_key, passages
from stilltrue.progress import Progress
from stilltrue.search.model import DEFAULT_MODEL, Model, NoModelError
from stilltrue.search.vectors import Vectors
from stilltrue.wording import counted

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MOST_UNWATCHED_LETTERS = 200_000  # about ten seconds' work
_SAVED_EVERY = 100
_BEST_PASSAGE_SHARE = 0.4  # the rest goes to the best three, so that a note on the subject beats an aside


class Near(NamedTuple):
    score: float  # a cosine
    section: int  # of the nearest passage


class Meaning:
    """Its answers raise NoModelError. Only a caller who shows `progress` is kept waiting long."""

    def __init__(self, cache: Cache, model: str | None = None, progress: Progress | None = None) -> None:
        self._cache, self._progress = cache, progress
        self._name = model or read_machine_config().semantic_model or DEFAULT_MODEL

    @cached_property
    def _model(self) -> Model:
        return Model(self._name, self._cache, fetch=self._progress is not None)

    def of_notes(self, index: Index, text: str) -> dict[str, Near]:
        wanted, pieces = self._model.vector(text, is_query=True), index.passages()

        def texts(missing: set[str]) -> Iterable[str]:
            paths = (path for path, rows in pieces.items() if not missing.isdisjoint(key for _, key in rows))
            return (passage for path in paths for _, passage in passages(index.note(path)))

        cosines = self._cosines(wanted, {key for rows in pieces.values() for _, key in rows}, texts)
        found = {}
        for path, rows in pieces.items():
            best = sorted(((cosines.get(key, 0), section) for section, key in rows), reverse=True)[:3]
            mean = sum(cosine for cosine, _ in best) / len(best)
            section = next((section for _, section in best if section >= 0), -1)
            found[path] = Near(_BEST_PASSAGE_SHARE * best[0][0] + (1 - _BEST_PASSAGE_SHARE) * mean, section)
        return found

    def of_titles(self, title: str, others: Sequence[str]) -> list[float]:
        keys = [*map(passage_key, others)]
        cosines = self._cosines(self._model.vector(title), set(keys), lambda _: others)
        return [cosines[key] for key in keys]

    def _cosines(
        self, wanted: "NDArray[Any]", keys: set[str], texts: Callable[[set[str]], Iterable[str]]
    ) -> dict[str, float]:
        import numpy

        kept = Vectors(self._model.identity)
        vectors = kept.read(keys)
        missing = keys - vectors.keys()
        new = [text for text in dict.fromkeys(texts(missing)) if passage_key(text) in missing]
        if not self._progress and sum(map(len, new)) > _MOST_UNWATCHED_LETTERS:
            raise NoModelError(
                f"The model has yet to read {counted(len(new), 'passage')}, which takes a while. "
                "Run `stilltrue search --semantic` once."
            )
        waiting = iter(self._progress(new, "Reading passages") if self._progress else new)
        while batch := {
            passage_key(text): self._model.vector(text).astype("<f2").tobytes()
            for text in islice(waiting, _SAVED_EVERY)
        }:
            kept.add(batch)
            vectors |= batch
        matrix = numpy.frombuffer(b"".join(vectors.values()), "<f2").reshape(-1, len(wanted))
        return dict(zip(vectors, (matrix.astype("f4") @ wanted).tolist(), strict=True))


def machine_meaning(cache: Cache) -> Meaning | None:
    """For those who cannot ask for it with a flag."""
    return Meaning(cache) if read_machine_config().semantic else None
