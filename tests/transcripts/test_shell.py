import os

import pytest

from stilltrue.transcripts.shell import written_files


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("sed -i 's/a;b/c/' a.rs \"my b.rs\"", ["a.rs", "my b.rs"]),
        ("sed -i '' -e s/a/b/ -e s/c/d/ a.rs", ["a.rs"]),
        ("perl -0pi -e 's/a/b/' a.rs", ["a.rs"]),
        ("cd src\ncat > a.rs <<'EOF'\nif a > b { it's }\nEOF\necho x >>../b.rs", ["src/a.rs", "b.rs"]),
        ("make 2>&1 | tee -a log.txt", ["log.txt"]),
        ("sed -n 1,5p a.rs; grep 'a > b' a.rs # > c.rs", []),
        ('echo "a > b" >&2; echo > $FILE', []),
    ],
)
def test_written_files(command, files):
    assert [os.path.relpath(file, "/repo") for file in written_files(command, "/repo")] == files
