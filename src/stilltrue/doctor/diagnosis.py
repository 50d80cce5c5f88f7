"""What a check of `doctor` finds."""

from typing import Literal, NamedTuple


class Diagnosis(NamedTuple):
    status: Literal["ok", "warning", "error"]  # an error keeps stilltrue from doing its job
    message: str
    remedy: str | None = None


def ok(message: str) -> Diagnosis:
    return Diagnosis("ok", message)


def warning(message: str, remedy: str) -> Diagnosis:
    return Diagnosis("warning", message, remedy)


def error(message: str, remedy: str) -> Diagnosis:
    return Diagnosis("error", message, remedy)


def explained(status: Literal["warning", "error"], text: str) -> Diagnosis:
    """From one of our messages, whose last sentence is the remedy."""
    cause, _, remedy = text.removesuffix(".").rpartition(". ")
    return Diagnosis(status, f"{cause or remedy}.", f"{remedy}." if cause else "Correct that, and run again.")
