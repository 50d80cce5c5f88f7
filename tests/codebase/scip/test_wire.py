import random
from contextlib import suppress

import pytest

from stilltrue.codebase.scip.definitions import definitions, fits_text
from stilltrue.codebase.scip.wire import message_class, read_documents
from stilltrue.errors import TextError
from tests.codebase.indexed import index_of, project

NAMES = ["rust", "rust_later", "typescript", "python"]


def lines_of(name, path):
    return project(name)[path].decode().splitlines()


@pytest.mark.parametrize("name", NAMES)
def test_an_index_fits_its_own_text_and_no_shifted_one(name):
    assert b"file://" not in index_of(name)
    for path, occurrences, _ in read_documents(index_of(name)):
        lines = lines_of(name, path)
        assert fits_text(occurrences, lines)
        assert not fits_text(occurrences, ["", *lines])
        assert not fits_text(occurrences, [f" {line}" for line in lines])


def test_a_rename_of_the_same_length_and_an_addition_at_the_end_do_not_fit():
    occurrences = next(each for path, each, _ in read_documents(index_of("rust")) if path == "src/limits.rs")
    lines = lines_of("rust", "src/limits.rs")
    assert not fits_text(occurrences, [line.replace("clamp", "bound") for line in lines])
    assert not fits_text(occurrences, [*lines, "limit!(more, 1);"])


def test_typed_ranges_read_as_the_lists_that_they_replace():
    index = message_class("Index").FromString(index_of("rust"))
    for at, data in enumerate(index.documents):
        document = message_class("Document").FromString(data)
        for occurrence in document.occurrences:
            for prefix in ("", "enclosing_"):
                if numbers := getattr(occurrence, f"{prefix}range")[:]:
                    typed = getattr(occurrence, prefix + ("line" if len(numbers) == 3 else "lines"))
                    for field, number in zip(typed.DESCRIPTOR.fields, numbers, strict=True):
                        setattr(typed, field.name, number)
                    occurrence.ClearField(f"{prefix}range")
        index.documents[at] = document.SerializeToString()
    assert list(read_documents(index.SerializeToString())) == list(read_documents(index_of("rust")))


@pytest.mark.parametrize("name", ["typescript", "python"])
def test_indentation_stands_in_for_missing_extents(name):
    for path, occurrences, _ in read_documents(index_of(name)):
        bare = [each._replace(extent=None) for each in occurrences]
        assert definitions(path, bare, lines_of(name, path)) == definitions(path, occurrences)


def test_damage_is_refused_or_read_but_never_crashes():
    rng = random.Random(3)
    for data in (b"", b"not an index", index_of("rust")[:-9]):
        with pytest.raises(TextError):
            list(read_documents(data))
    for _ in range(200):
        data = bytearray(index_of("rust"))
        data[rng.randrange(len(data))] = rng.randrange(256)
        with suppress(TextError):
            for path, occurrences, _ in read_documents(bytes(data)):
                fits_text(occurrences, lines_of("rust", "src/queue.rs"))
                definitions(path, occurrences)
