"""Put the page's sources and its data into one file."""

import base64
import hashlib
import html
import json
from importlib.resources import files
from string import Template
from typing import Any

from stilltrue.report.bundle import bundle
from stilltrue.report.contents import Contents

_STYLES = ("theme", "frame", "overview", "queue", "graph")


def page_of(contents: Contents) -> bytes:
    sources = files("stilltrue.report") / "page"
    style = "\n".join((sources / f"{name}.css").read_text("utf-8") for name in _STYLES)
    script = bundle(sources)
    # Only these exact texts may run or style, nothing may be loaded, and no string may become markup.
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    page = Template((sources / "index.html").read_text("utf-8")).substitute(
        title=html.escape(contents.summary["vault"]),
        policy=policy,
        style=style,
        script=script,
        **{name: _inert(data) for name, data in contents._asdict().items()},
    )
    return page.encode(errors="replace")  # a file's name need not be UTF-8


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _inert(data: Any) -> str:
    """JSON in which nothing can end the element around it."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
