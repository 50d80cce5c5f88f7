"""Whether a sentence itself tells that what it mentions has gone or changed, or is past or only planned.

Most such sentences are told by their date, in any language. These words catch those that were written first.
"""

import re
from functools import lru_cache

from stilltrue.patterns import regex
from stilltrue.prose.text.mentions import Mention
from stilltrue.vault.markdown.blocks import unfenced_matches
from stilltrue.vault.note import Note

_GONE = (
    "removed|deleted|renamed|replaced|dropped|retired|superseded|deprecated|moved|merged|inlined|obsolete|gone"
    "|eliminated|extracted|folded"
)
_REMOVE = (
    r"(?:remov|delet|renam|retir|eliminat|deprecat)(?:e|ed|ing|al|ion)|(?:replac|supersed)\w+"
    r"|drop(?:ped|ping)?"
)
_WHEREBY = "by|with|to|into|as|in|from|when|via|through|after|on|at|using|if"
# Other languages put the verb anywhere, so these count anywhere near.
_ELSEWHERE = (
    r"\b(?:entfernt|gelöscht|umbenannt|ersetzt|nicht mehr|früher|ehemals|veraltet"
    r"|supprimée?s?|renommée?s?|remplacée?s?|retirée?s?|n'existe plus|anciennement|obsolètes?"
    r"|(?:eliminad|borrad|renombrad|reemplazad|sustituid|removid|renomead|substituíd|excluíd)[oa]s?"
    r"|ya no|não existe mais|anteriormente|antigamente|(?:rimoss|rinominat|sostituit)[oaie]|non più"
    r"|verwijderd|hernoemd|vervangen|usunięt\w+|zastąpion\w+|silindi|dihapus|đã xóa"
    r"|удал[её]н\w*|переименован\w*|замен[её]н\w*|больше не|ранее|устарел\w*|видален\w+)\b"
    "|已删除|已移除|已刪除|被删除|被移除|删除了|移除了|重命名|更名|改名|替换为|取代|废弃|弃用|不再"
    "|削除され|削除済|削除し[たま]|廃止|リネーム|名前を変更|置き換え|以前は"
    "|삭제[됨되했]|제거[됨되했]|폐기|폐지|대체|이름 변경|더 이상"
)
_MARKS = r"[`*_\s\"')\]]*"
_BEFORE = regex(
    rf"(?:\b(?:{_REMOVE}|loses|no longer|instead of|in place of|previously|formerly|used to|moved from)\b"
    rf"(?:\W+(?!(?:{_WHEREBY})\b)\w+){{0,2}}?"
    r"|\b(?:old|former|legacy|previous|original|obsolete)(?:\W+\w+){0,2}|\bwas"
    r"|\bnot?|~~)[`*_\s:(\[]*(?:[^`]++`[^\w`]{0,4}(?:and |or )?`)*+\Z",
    re.IGNORECASE,
)
_AFTER = regex(
    r"(?:`[^\w`]{0,4}(?:and |or )?`[^`]++)*+"
    rf"{_MARKS}(?:\w+ ){{0,2}}?(?:[(|:,—–/ *-]++|(?:is|are) (?:now )?|will be |to be )*"  # noqa: RUF001
    rf"(?:{_GONE}|no longer|became|used to be|(?:is|are) now)\b(?! (?:from |to )?\W?\d)",
    re.IGNORECASE,
)
_ANYWHERE = regex(
    rf"\b(?:was|were|been|since|later|now|will be) (?:\w+ly |\*\*)?(?:{_GONE})\b"
    rf"|\b(?:no longer exists?|formerly|(?:{_GONE}) (?:on |in )?20\d\d)\b|{_ELSEWHERE}",
    re.IGNORECASE,
)
_ANY_HEADING = regex(r"(?:^|(?<=\ufeff))#+ .*", re.MULTILINE)
_HEADING = regex(rf"#+ [\W\d]*(?:(?:what was )?(?:{_GONE})|before|history)\b", re.IGNORECASE)
_ARROW = regex(r"`?\s*(?:→|->|=>|⇒)\s*`([^`]+)`")
_NAME_WORD = regex(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}")
# A list item about a moment: a finished task, or an entry in a log.
_PAST_ITEM = regex(r"[ \t>]*[-*+] +(?:\[[xX]\] |[*_\[(]*20\d\d-\d\d-\d\d[*_\])]*(?::| [—–-] ))")  # noqa: RUF001
# A table's row about a finding that is closed. A bare tick may mean "supported".
_SETTLED = regex(r"\|\s*(?:✅\W*(?:PR\b|#\d|fixed|resolved)|\W*fixed in )", re.I)
_MOVE = regex(r"\b[Mm]ov(?:e|ed|ing) `\Z")
_MONTH = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
_PAST_TIME = regex(
    r"\b(?i:until|till|before|prior to|up to|back in) (?:(?:early|mid|late|about)[ -])?"
    rf"(?:(?:{_MONTH})[a-z]*\b|20\d\d\b|Q[1-4]\b|(?:v|version |release )\d|(?:PR )?#\d|then\b|recently\b"
    r"|last \w|th(?:e|is|at) (?:\w+ )?(?:rewrite|refactor|redesign|rework|split|fix|change)\w*)"
    r"|(?i:\b(?:at the time|back then|in the past|historically|(?:day|week|month|year)s? ago"
    r"|last (?:month|year)|(?:earlier|older|early|first) (?:version|release)s?)\b"
    r"|(?:^\W*|\b(?:we|it|this|they|was|were) )(?:originally|previously)\b(?! \w+ed (?!`|an? |the |in )))"
)
_PAST_VERB = regex(
    r"(?<!\bis )(?<!\bare )(?<!\bbe )\b(?:[a-z]{2,}ed|was|were|had|did|ran|took|kept|held|went|wrote|sent)\b"
)
_PRESENT_VERB = regex(r"\b(?:is|are|has|must|can|will)\b")
_CLAUSE_END = regex(r"[;|]|\b(?:but|now|today|whereas)\b", re.IGNORECASE)
_MAKE = "add|introduce|create|implement|build|define|expose"
_PLANNED_BEFORE = regex(
    r"(?:(?:\b(?:we|I)(?:'ll| will| could| might| may| should| want to| need to)"
    rf"|\b(?:plans?|planned) (?:is )?to|\bTODO\W*|\bproposal\W*)(?: \w+)? ?(?:{_MAKE})"
    r"|\b(?:we propose|a (?:future|planned|proposed|hypothetical))"
    r"|\[ \] (?:implement|introduce))(?: (?!to |in |for |on |with |from )\w+){0,3}[ *]+`\Z",
    re.IGNORECASE,
)
_PLANNED_AFTER = regex(
    r"`[ *]*(?:\w+ )?(?:\((?:planned|proposed|future|not (?:yet )?(?:built|implemented))[),;]"
    r"|does not exist yet|is (?:only )?(?:planned|proposed|not yet (?:built|implemented))"
    r"|(?:will|is to) be (?:introduced|implemented))",
    re.IGNORECASE,
)
_WRAP = regex(r"\s*\n[ \t>]*")
_REACH = 100


def tells_of_change(note: Note, mention: Mention) -> bool:
    text, (start, end) = note.text, mention.sentence
    before = text[max(start, mention.start - _REACH) : min(end, mention.start)]
    after = text[mention.end : min(end, mention.end + _REACH)]
    before, after = _WRAP.sub(" ", before), _WRAP.sub(" ", after)
    return bool(
        _ANYWHERE.search(f"{before} {after}")
        or _PAST_ITEM.match(text, mention.passage[0])
        or _SETTLED.search(text, start, end)
        or _BEFORE.search(before)
        or (_MOVE.search(before) and after.startswith(("` to ", "` into ")))
        or _AFTER.match(after)
        or _points_to_successor(mention, after)
        or _HEADING.match(_heading_above(note, mention.start))
        or _is_past(before, after)
        # What had a planned name then was something else. A task's box stands before its sentence.
        or _PLANNED_BEFORE.search(text[mention.passage[0] : start][-4:] + before)
        or _PLANNED_AFTER.match(after)
    )


def _heading_above(note: Note, offset: int) -> str:
    """A comment in the frontmatter or in a fence looks like one."""
    above = (each for each in reversed(_headings(note.text, note.block.body_start)) if each.start() < offset)
    return next((note.text[each.start() : min(each.end(), offset)] for each in above), "")


@lru_cache(maxsize=4)
def _headings(text: str, start: int) -> list[re.Match[str]]:
    return unfenced_matches(_ANY_HEADING, text, start)


def _is_past(before: str, after: str) -> bool:
    """It takes a time and a tense: "`x` blocks until March" and "we used `x`" may both still hold."""
    clause = f"{_CLAUSE_END.split(before)[-1]} {_CLAUSE_END.split(after)[0]}"
    return bool(_PAST_TIME.search(clause) and _PAST_VERB.search(clause) and not _PRESENT_VERB.search(clause))


def _points_to_successor(mention: Mention, after: str) -> bool:
    """An arrow is as often a flow, but seldom between names that are half alike."""
    arrow = _ARROW.match(after)
    old, new = (
        {*map(str.lower, _NAME_WORD.findall(text.rpartition("/")[2]))}
        for text in (mention.text, arrow[1] if arrow else "")
    )
    return bool(old & new) and len(old & new) * 2 >= min(len(old), len(new))
