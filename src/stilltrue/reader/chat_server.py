"""Answer a request with a server that speaks OpenAI's chat API. Of the code it sees only `changes`."""

import json
import os
import urllib.request
from http.client import HTTPException
from typing import Any

from stilltrue.errors import StilltrueError
from stilltrue.prose.model.inert import plain_words
from stilltrue.reader.readers import prompt_of

_MOST_BYTES, _MOST_TOKENS = 2**20, 4000


def ask_server(request: dict[str, Any], url: str, model: str) -> str:
    """Return the model's answer. `url` is the API's base, such as `http://localhost:8080/v1`."""
    body = {
        "model": model,
        "temperature": 0,
        "max_tokens": _MOST_TOKENS,
        "messages": [
            {"role": "system", "content": f"{request['instructions']}\nYou have no tools."},
            {"role": "user", "content": prompt_of(request)},
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": True, "schema": request["answer_schema"]},
        },
    }
    if not url.startswith(("http://", "https://")):
        raise StilltrueError(
            f"`{url}` is not the address of a server. Give one such as http://localhost:8080/v1."
        )
    headers = {"Content-Type": "application/json"}
    if key := os.environ.get("STILLTRUE_READER_KEY", "").strip():
        headers["Authorization"] = f"Bearer {key}"
    # With no handler for proxies or redirects, the note goes to the named server and nowhere else.
    opener = urllib.request.OpenerDirector()
    for handler in (urllib.request.HTTPHandler(), urllib.request.HTTPSHandler()):
        opener.add_handler(handler)
    address = f"{url.rstrip('/')}/chat/completions"
    try:
        with opener.open(urllib.request.Request(address, json.dumps(body).encode(), headers)) as response:
            status, reply = response.status, response.read(_MOST_BYTES).decode(errors="replace")
    except OSError as error:
        raise StilltrueError(f"The server at {url} cannot be reached: {error}. Start it.") from error
    except (HTTPException, ValueError) as error:  # whose text may hold the key
        raise StilltrueError(
            f"{url} does not answer as a chat server does. Check the address, and STILLTRUE_READER_KEY."
        ) from error
    try:
        choice = json.loads(reply)["choices"][0]
        content = str(choice["message"]["content"] or "")
    except (ValueError, LookupError, TypeError) as error:
        raise StilltrueError(f"The server at {url} answered {status}: {plain_words(reply, 200)}") from error
    if choice.get("finish_reason") == "length":
        raise StilltrueError(
            "The model ran out of room before its answer ended. "
            "Give the server a larger context, or send less with --changes."
        )
    return content
