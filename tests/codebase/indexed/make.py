"""Index the toy projects beside this file again: `python tests/codebase/indexed/make.py`.

The committed indexes are from rust-analyzer 1.96, and from @sourcegraph/scip-typescript 0.4.0 and
@sourcegraph/scip-python 0.6.6 on npm. All three must be on PATH. `rust_later` is `rust` one version on,
with `clamp` and `batch_size` moved and `retry_count` deleted. `rust_older` is for
rust-analyzer 1.85, as `rust-analyzer-1.85` on PATH, which gives no extents and names `impl` blocks otherwise.
"""

import shutil
import subprocess
import tempfile
from pathlib import Path

from stilltrue.codebase.scip.wire import message_class

COMMANDS = {
    "rust": "rust-analyzer scip .",
    "rust_later": "rust-analyzer scip .",
    "rust_older": "rust-analyzer-1.85 scip .",
    "typescript": "scip-typescript index",
    "python": "scip-python index . --project-name jobs --project-version 1.0 --environment none.json",
}

for name, command in COMMANDS.items():
    project = Path(__file__).with_name(name)
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(project, Path(scratch, name))
        (copy / "none.json").write_text("[]")
        subprocess.run(command.split(), cwd=copy, check=True)
        index = message_class("Index").FromString((copy / "index.scip").read_bytes())
    index.ClearField("metadata")  # it names the folder that was indexed
    (project / "index.scip").write_bytes(index.SerializeToString())
