"""The title and the body of a draft. What people, agents and the reader said stays plain text in them."""

import textwrap
from collections.abc import Iterator

from stilltrue.drafts.claims import SECTIONS, DraftClaim
from stilltrue.drafts.edited_code import EditedCode
from stilltrue.drafts.work import Work
from stilltrue.masking import masked
from stilltrue.patterns import regex
from stilltrue.prose.model.inert import plain_words
from stilltrue.review.callouts.sentences import inert_markdown
from stilltrue.vault.markdown.plain_text import plain_pieces
from stilltrue.vault.markdown.quoting import code_span
from stilltrue.wording import counted, some

_LONGEST_TITLE, _LONGEST_REQUEST, _LONGEST_ANSWER, _LONGEST_CLAIM = 80, 600, 1500, 400
_MOST_REQUESTS, _MOST_OUTCOMES = 4, 4
_ASKING = regex(
    r"(?i)\b(?:(?:(?:can|could|would) (?:you|we)|please|let['\u2019]?s|we should|how can I|also"
    r"|(?:I['\u2019]d|would) like (?:you to|to|your help with)|help(?: me)?(?: to)?)\s+)+(?<!also )"
)
_CLAUSE_END = regex(r"[,;] | (?:and|but|so|because|as|to|that|when|which|for|instead|rather) ")
_SENTENCE_END = regex(r"(?<=[.?!])\s|\n|[\u3002\uff1f]")
_UNFIT_FOR_TITLE = regex(r"[][<>`#%|^@$]+|\w+://")
_CHEER = regex(r"^(?:(?:Perfect|Excellent|Great|Done|You['\u2019]re absolutely right)[!.][^\w#*`\[]*)+")
_FENCED = regex(r"(?ms)^[ \t]*(```+|~~~+)[^\n]*\n(.*?)(?:^[ \t]*\1[`~]*[ \t]*$|\Z)")
_LINE = regex(r"(?P<item> {0,8}(?:[-*+]|\d{1,2}\.) )?\s*(?P<heading>#{1,6} )?(?P<text>.*?)\\?")


def as_title(text: str) -> str:
    """Return the text on one short line, with nothing that Obsidian or a plugin acts on."""
    words = "".join(piece for piece, _ in plain_pieces(plain_words(text, 1000)))
    words = textwrap.shorten(_UNFIT_FOR_TITLE.sub(" ", masked(words)), 1000)
    if len(words) > _LONGEST_TITLE:
        ends = [end.start() for end in _CLAUSE_END.finditer(words, _LONGEST_TITLE // 3, _LONGEST_TITLE)]
        words = words[: ends[-1]] if ends else words[: _LONGEST_TITLE + 1].rsplit(" ", 1)[0]
    words = words.strip(" .,:;?!(\\")
    return words if any(map(str.isalnum, words)) else ""


def title_of_request(work: Work) -> str:
    """Return what was asked for just before the first edit, or else the first sentence."""
    first = next((at for at, each in enumerate(work.rounds) if each.edits), 0)
    requests = [each.request.text for each in work.rounds[first::-1] if each.request]
    sentences = [each for request in requests for each in _SENTENCE_END.split(request[:_LONGEST_REQUEST])]
    asked = (_ASKING.split(each)[-1] for each in sentences if _ASKING.search(each))
    title = as_title(next(asked, sentences[0] if sentences else ""))
    return title[:1].upper() + title[1:] if title.partition(" ")[0].isalpha() else title


def quoted_sections(work: Work) -> Iterator[str]:
    """Yield the blocks of a draft that no model has worded: the requests and the outcomes, as quotes."""
    done = work.outcomes
    opening = work.rounds[: work.rounds.index(done[0]) + 1] if done else work.rounds
    requests = [each.request for each in opening if each.request]
    yield "## Context"
    for number, request in enumerate(requests[:1] + requests[1:][1 - _MOST_REQUESTS :]):
        yield from ("Then:" if number else "The request:", _quote(request.text, _LONGEST_REQUEST))
    yield "## Decision"
    largest = sorted(done[1:-1], key=lambda each: len(each.edits), reverse=True)[: _MOST_OUTCOMES - 2]
    shown = [each for each in done if each in (done[0], done[-1], *largest)]
    for each in shown:
        if each.request and each is not done[0]:
            yield from ("A later request:", _quote(each.request.text, _LONGEST_REQUEST))
        if each.answer:
            outcome = _CHEER.sub("", each.answer.text) or each.answer.text
            yield from (
                "The outcome, as the agent told it:",
                _quote(outcome, _LONGEST_ANSWER, has_headings=True),
            )
    if not done:
        yield "The agent gave no closing answer."
    if left_out := len(done) - len(shown):
        yield f"Not shown: {counted(left_out, 'smaller request')} in between."


def worded_sections(work: Work, claims: list[DraftClaim]) -> Iterator[str]:
    """Yield the blocks of a draft that the reader has worded: each claim with its quote."""
    requests = [each.request for each in work.rounds if each.request]
    quoted = [each for each in requests if any(claim.quote in each.text for claim in claims)]
    for section in SECTIONS:
        own = [claim for claim in claims if claim.section == section]
        request = next(iter(quoted or requests), None) if section == "context" else None
        yield from [f"## {section.title()}"] if own or request else ()
        yield from ("The request:", _quote(request.text, _LONGEST_REQUEST)) if request else ()
        for claim in own:
            speaker = "The developer" if claim.is_developers else "The agent"
            text, quote = (_inert(each, _LONGEST_CLAIM) for each in (claim.text, claim.quote))
            yield f"- {text}\n  > {speaker}: “{quote}”"


def source_section(session: str, day: str | None, code: list[EditedCode], is_worded: bool) -> Iterator[str]:
    how = "A model worded it, and each quote is from that conversation."
    yield "## Source"
    yield (
        f"Drafted from the Claude Code conversation {code_span(session)}{f' of {day}' if day else ''}. "
        f"{how if is_worded else ''}"
    ).strip()
    for fate, told in (("changed", "has changed since then"), ("gone", "is not in its file now")):
        # Not as code, or the audit would take each name for a claim that it is there.
        if names := [_inert(each.code.symbol or each.code.path, 200) for each in code if each.fate == fate]:
            yield f"Code that {told}, so check that the decision still holds: {some(names)}."


def _quote(message: str, most: int, has_headings: bool = False) -> str:
    """Return the start of a message as a block quote, with only its lists, headings and code spans."""
    lines: list[str] = []
    for line in _FENCED.sub(lambda block: _as_span(block[2]), message).splitlines():
        if most < 0:
            lines.append("…")
            break
        found = _LINE.fullmatch(line.rstrip())
        assert found
        text = _inert(found["text"], max(most, 200))
        most -= len(found["text"])
        if text or (lines and lines[-1]):
            lines.append(
                f"**{text}**" if text and found["heading"] and has_headings else (found["item"] or "") + text
            )
    return "\n".join(f"> {line}".rstrip() for line in "\n".join(lines).rstrip().split("\n"))


def _as_span(code: str) -> str:
    return code_span(code.strip()) if len(code.strip().splitlines()) == 1 else "…"


def _inert(text: str, most: int) -> str:
    return inert_markdown(plain_words(text, most))
