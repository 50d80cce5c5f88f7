"""A sentence model in ONNX: finding it, fetching it when asked, and turning text into a vector."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stilltrue.cache import Cache, cache_folder, digest
from stilltrue.config import expanded
from stilltrue.errors import StilltrueError
from stilltrue.patterns import regex
from stilltrue.safe_files import make_private_folder

if TYPE_CHECKING:
    from numpy.typing import NDArray

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

# The 8-bit weights come first: a quarter of the size, and faster on a CPU.
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TOKENIZER, _POOLING, _PROMPTS = (
    "tokenizer.json",
    "1_Pooling/config.json",
    "config_sentence_transformers.json",
)
_HUB_NAME = regex(r"\w[\w.-]*/\w[\w.-]*")
_MOST_TOKENS = 256


class NoModelError(StilltrueError):
    """Search goes on by words."""


class Model:
    def __init__(self, name: str, cache: Cache, fetch: bool) -> None:
        """`name` is a folder, or a model on the Hugging Face hub, which only `fetch` downloads."""
        # Both libraries report on their use unless they are told not to, and nothing may leave the machine.
        os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
        try:
            import onnxruntime
            from tokenizers import Tokenizer, Truncation

            folder = _folder(name, fetch)
        except ImportError as error:
            raise NoModelError(
                "Search by meaning is an extra. In stilltrue's clone, run `pip install '.[semantic]'`, "
                "or the same with `uv tool install` or `pipx install --force`."
            ) from error
        self._name, weights = name, _weights(folder)
        if not weights:
            raise NoModelError(f"{name} has no ONNX sentence model. It needs {_TOKENIZER} and model.onnx.")
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        # Threads that spin while they wait starve one another on a busy machine.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(folder / _TOKENIZER)
            tokenizer.padding, tokenizer.truncation = None, Truncation(_MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._takes_first = bool(_settings(folder / _POOLING).get("pooling_mode_cls_token"))
            self._prompts: dict[str, str] = _settings(folder / _PROMPTS).get("prompts") or {}
        except Exception as error:  # neither library has a narrower class
            raise self._unusable(error) from error
        files = (weights, folder / _TOKENIZER)
        self.identity = digest(
            *(_content(file, cache) for file in files), repr((self._takes_first, self._prompts)), digits=16
        )

    def _unusable(self, error: Exception) -> NoModelError:
        return NoModelError(f"The model {self._name} cannot be run: {error!s:.200}. Choose another.")

    def vector(self, text: str, is_query: bool = False) -> "NDArray[Any]":
        """Of length 1. One text at a time: in a batch, 8-bit weights make each depend on the others."""
        import numpy

        roles = ("query",) if is_query else ("document", "passage")
        prompt = next(filter(None, map(self._prompts.get, roles)), "")
        encoded = self._tokenizer.encode((prompt + text).encode(errors="replace").decode())
        ids = numpy.array([encoded.ids or [0]], "int64")
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        try:
            inputs = {each.name: feed[each.name] for each in self._session.get_inputs()}
            [states] = self._session.run(None, inputs)[0]
        except Exception as error:
            raise self._unusable(error) from error
        pooled = states if states.ndim == 1 else states[0] if self._takes_first else states.mean(axis=0)
        unit: NDArray[Any] = pooled / (numpy.linalg.norm(pooled) or 1)
        return unit


def _settings(file: Path) -> dict[str, Any]:
    return dict(json.loads(file.read_bytes())) if file.is_file() else {}


def _weights(folder: Path) -> Path | None:
    found = (folder / name for name in _WEIGHTS if (folder / name).is_file())
    return next(found, None) if (folder / _TOKENIZER).is_file() else None


def _content(file: Path, cache: Cache) -> str:
    def read() -> str:
        with file.open("rb") as data:
            return hashlib.file_digest(data, "sha256").hexdigest()

    stat = file.stat()
    return cache.remember(f"model {digest(str(file.resolve()))} {stat.st_size} {stat.st_ctime_ns}", read)


def _folder(name: str, fetch: bool) -> Path:
    if expanded(name).is_dir():
        return expanded(name)
    if not _HUB_NAME.fullmatch(name):
        raise NoModelError(f"The model `{name}` is neither a folder nor a name such as {DEFAULT_MODEL}.")
    # A link into the hub's own cache spares each later search the import of its client, and the network.
    link = cache_folder() / "models" / name.replace("/", "--")
    if _weights(link):
        return link
    folder = _from_hub(name, fetch)
    with suppress(OSError):
        make_private_folder(link.parent)
        link.unlink(missing_ok=True)
        link.symlink_to(folder)
    return folder


def _from_hub(name: str, fetch: bool) -> Path:
    from huggingface_hub import hf_hub_download, list_repo_files, try_to_load_from_cache

    tokenizer = try_to_load_from_cache(name, _TOKENIZER)
    if isinstance(tokenizer, str) and _weights(Path(tokenizer).parent):
        return Path(tokenizer).parent
    if not fetch:
        raise NoModelError(f"The model {name} is not on this machine. `stilltrue search --semantic` gets it.")
    try:
        offered = set(list_repo_files(name))
        weights = [file for file in _WEIGHTS if file in offered][:1]
        if weights:
            for file in (*offered.intersection([_POOLING, _PROMPTS]), *weights):
                hf_hub_download(name, file)
            return Path(hf_hub_download(name, _TOKENIZER)).parent
    except Exception as error:  # the client passes on the errors of whichever HTTP library it uses
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise NoModelError(
            f"The model {name} cannot be downloaded: {cause:.200}. Check the name and the network, "
            "or give --model a folder."
        ) from error
    raise NoModelError(f"{name} has no ONNX weights. Choose a model that has, such as {DEFAULT_MODEL}.")
