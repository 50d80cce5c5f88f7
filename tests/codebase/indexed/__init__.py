"""Toy projects with the output of real SCIP indexers. `make.py` says how to make it again."""

import os
import time
from pathlib import Path

FOLDER = Path(__file__).parent


def project(name):
    """Its source files."""
    files = (
        file for file in (FOLDER / name).rglob("*") if file.is_file() and file.suffix not in (".scip", ".pyc")
    )
    return {file.relative_to(FOLDER / name).as_posix(): file.read_bytes() for file in files}


def index_of(name):
    return (FOLDER / name / "index.scip").read_bytes()


def put_index(code, data, at="index.scip", age=-5):
    """As an indexer would leave it: ignored by git, and newer than the code unless it has an `age`."""
    code.write({at: data, ".git/info/exclude": "*.scip\n"})
    os.utime(code.path / at, (time.time() - age,) * 2)
