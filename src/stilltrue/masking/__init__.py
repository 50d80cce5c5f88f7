"""Hide what may be a credential, in code, prose and transcripts alike. No other module decides that."""

from stilltrue.masking.names import has_credential_name, named_values
from stilltrue.masking.shapes import is_long_hex, shaped_values

MASK = "[masked]"


def masked(text: str) -> str:
    """The text with `MASK` for each credential. It keeps its lines. Mask first, and cut afterwards."""
    pieces, reached = [], 0
    for start, end in sorted(
        [*named_values(text), *shaped_values(text)], key=lambda span: (span[0], -span[1])
    ):
        if end > reached:
            if start >= reached:
                pieces += [text[reached:start], MASK]
            pieces.append(f"\n{MASK}" * text.count("\n", max(start, reached), end - 1))
            pieces.append("\n" if text[end - 1] == "\n" else "")
            reached = end
    return "".join([*pieces, text[reached:]])


def may_be_credential(name: str, value: str) -> bool:
    """Whether to hide the value of a constant or a setting. The value may have its quotes or not."""
    return has_credential_name(name, value) or is_long_hex(name, value) or masked(value) != value
