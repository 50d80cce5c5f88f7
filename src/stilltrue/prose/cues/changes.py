"""Cues that what a sentence mentions has gone or changed. The examples mention `drain_all`."""

from stilltrue.prose.cues.cue import Cue

_GONE = (
    "removed, deleted, renamed, replaced, dropped, retired, superseded, deprecated, moved, merged, inlined, "
    "obsolete, gone, eliminated, extracted, folded"
)
# Markup, and the earlier names of a list, between a cue and the mention.
UP_TO_MENTION = r"[`*_\s:(\[]*(?:[^`]++`[^\w`]{0,4}(?:and |or )?`)*+\Z"

WAS_REMOVED = Cue(
    "was-removed",
    "the sentence says that something was removed or renamed",
    r"\b{verb} (?:\w+ly |\*\*)?{gone}\b|\b(?:{phrase}|{gone} (?:on |in )?20\d\d)\b",
    verb="was, were, been, since, later, now, will be",
    gone=_GONE,
    phrase="no longer exists?, formerly, was split, were split, been split",
    examples=[
        "The loop around `drain_all` and its tests {verb} {gone}.",
        "The loop of `drain_all` and its tests ({gone} in 2024).",
        "The loop of `drain_all` and its tests: {phrase}.",
    ],
    counterexamples=["`drain_all` skips the jobs that a user has deleted."],
)
OF_OTHER_THINGS = Cue(
    "of-other-things",
    "what was removed is something that the code works on",
    r"(?<![`\w])(?<!` )\w+ (?:that|which) {verb} {gone}\b",
    verb="was, were, has been, have been",
    gone=_GONE,
    examples=["Rows that {verb} {gone} are cleared by `drain_all`."],
    counterexamples=[
        "Call the `drain_all` helper that was removed.",
        "`drain_all`, which was removed, is slow.",
    ],
)
# Other languages put the verb anywhere, so these count anywhere near.
REMOVED_IN_ANOTHER_LANGUAGE = Cue(
    "removed-in-another-language",
    "the sentence says, not in English, that something was removed or renamed",
    r"\b(?:{word}|{iberian}[oa]s?|{italian}[oaie])\b|{unspaced}",
    word="entfernt, gelöscht, umbenannt, ersetzt, nicht mehr, früher, ehemals, veraltet, "
    "supprimée?s?, renommée?s?, remplacée?s?, retirée?s?, n'existe plus, anciennement, obsolètes?, "
    "ya no, não existe mais, anteriormente, antigamente, non più, verwijderd, hernoemd, vervangen, "
    r"usunięt\w+, zastąpion\w+, silindi, dihapus, đã xóa, "
    r"удал[её]н\w*, переименован\w*, замен[её]н\w*, больше не, ранее, устарел\w*, видален\w+",
    iberian="eliminad, borrad, renombrad, reemplazad, sustituid, removid, renomead, substituíd, excluíd",
    italian="rimoss, rinominat, sostituit",
    unspaced="已删除, 已移除, 已刪除, 被删除, 被移除, 删除了, 移除了, 重命名, 更名, 改名, 替换为, 取代, "
    "废弃, 弃用, 不再, 削除され, 削除済, 削除し[たま], 廃止, リネーム, 名前を変更, 置き換え, 以前は, "
    "삭제[됨되했], 제거[됨되했], 폐기, 폐지, 대체, 이름 변경, 더 이상",
    examples=[
        "`drain_all`: {word}.",
        "`drain_all` fue {iberian}o.",
        "`drain_all` è stato {italian}o.",
        "`drain_all`{unspaced}。",
    ],
)
REMOVAL_BEFORE = Cue(
    "removal-before",
    "a word for removing or replacing stands before the mention",
    r"(?<!^to )(?<!\bis )(?<!\bare )(?<!\bbe )\b{removal}\b(?:[^\w,]+(?!(?:{preposition}|{use})\b)\w+){0,2}?"
    + UP_TO_MENTION,
    removal="removed?, removing, removal, deleted?, deleting, deletion, renamed?, renaming, retired?, "
    "retiring, eliminated?, eliminating, elimination, deprecated?, deprecating, deprecation, "
    r"replac\w+, supersed\w+, drop, dropped, dropping, loses, no longer, instead of, in place of, "
    "previously, used to, moved from",
    preposition="by, with, to, into, as, in, from, when, via, through, after, on, at, using, if",
    use="call, run, use, pass, set",
    examples=["Queue: {removal} `drain_all`.", "We removed both `fill_all` and `drain_all`."],
    counterexamples=[
        "Jobs get removed {preposition} `drain_all`.",
        "If you remove jobs {use} `drain_all`.",
        "To remove `drain_all`, stop it.",
        "After deleting rows, try `drain_all`.",
        "The flag is used to start `drain_all`.",
    ],
)
CALLED_OLD = Cue(
    "called-old",
    "the mention is called old",
    r"(?:\b{old}(?:[^\w,]+(?!{means}\b)\w+){0,2}|\bwas|(?<!has )(?<!have )\bhad)" + UP_TO_MENTION,
    old="old, former, legacy, previous, original, obsolete",
    means="by, with, via, using, to, into",
    examples=[
        "The {old} helper `drain_all` is slow.",
        "It is `flush` (was `drain_all`).",
        "The skeleton had `drain_all`.",
    ],
    counterexamples=["Send the old jobs {means} `drain_all`.", "It has had `drain_all` for years."],
)
DENIED = Cue(
    "denied",
    "the mention is denied or struck out",
    r"(?:\bnot?(?!-|_*[^\W_])|~~)" + UP_TO_MENTION,
    examples=["There is no `drain_all`.", "Call `flush`, not `drain_all`.", "Call ~~`drain_all`~~."],
    counterexamples=[
        "It gives `NOT_FOUND`, `drain_all`.",
        "Pass `--no-wait` or `drain_all`.",
        "See `notes`, `drain_all`.",
    ],
)
MOVED_TO = Cue(
    "moved-to",
    "the sentence tells of moving it somewhere",
    r"\b{move} `\0` {to} ",  # `\0` stands for the mention
    move="[Mm]oved?, [Mm]oving",
    to="to, into",
    match_case=True,
    examples=["{move} `drain_all` {to} the worker."],
    counterexamples=["Move `drain_all` up."],
)
REMOVAL_AFTER = Cue(
    "removal-after",
    "a word for being removed or replaced follows the mention",
    r"(?:`[^\w`]{0,4}(?:and |or )?`[^`]++)*+[`*_\s\"')\]]*"
    r"(?!(?!is |was )\w+s (?:the |an? |all )?{gone} (?!{sequel}\b)[a-z])(?:\w+ ){0,2}?"
    r"(?:[(|:,—–/ *-]++|(?:is|are) (?:now )?|will be |to be )*"  # noqa: RUF001
    r"(?:{gone}|{changed})\b(?! (?:from |to )?\W?\d)",
    gone=_GONE,
    sequel=r"in, into, to, from, by, with, as, and, for, since, after, \w+ly",
    changed="no longer, became, used to be, is now, are now",
    examples=[
        "`drain_all` is {gone}.",
        "`drain_all` {changed} `flush`.",
        "`drain_all`, `fill_all` (removed)",
        "`drain_all` class removed {sequel} them.",
    ],
    counterexamples=["`drain_all` is now 30.", "`drain_all` skips {gone} jobs."],
)
REMOVAL_IN_COMMENT = Cue(
    "removal-in-comment",
    "a comment on its line says that it is removed or renamed",
    r"\s{sign} *\(?{gone}(?: {sequel}\b|\s*(?:[^\w\s]|$))",
    sign="#, //",
    gone="removed, renamed, deprecated, retired, superseded, obsolete, gone",
    sequel="in, since, as of, to",
    examples=[
        "```js\ndrain_all(jobs)  {sign} {gone}\n```",
        "```sh\nmake drain_all  # removed {sequel} v2\n```",
    ],
    counterexamples=["```py\ndrain_all(jobs)  # removed jobs are skipped\n```"],
)
ARROW_TO_SUCCESSOR = Cue(
    "arrow-to-successor",
    "an arrow leads from the mention to a similar name",
    r"`?\s*{arrow}\s*`([^`]+)`",
    arrow="→, ->, =>, ⇒",
    examples=["`drain_all` {arrow} `drain_every`"],
    counterexamples=["`drain_all` → `send_mail`"],
)
REMOVED_HEADING = Cue(
    "removed-heading",
    "the heading above it says that this is removed or past",
    r"[\W\d]*(?:(?:what was )?{gone}\b|{past}\b(?! +(?!{of_change}\b)[a-z`]))",
    gone=_GONE,
    past="before, history",
    of_change=r"and, vs, of, v\d+, the fix, the change, the migration, fix, migration, refactor\w*",
    examples=[
        "## {gone}\n\n- `drain_all`",
        "## 2. What was removed\n\n- `drain_all`",
        "# {past}\n\n`drain_all`",
        "# Before {of_change}\n\n`drain_all`",
    ],
    counterexamples=[
        "## Before committing\n\nRun `drain_all`.",
        "## Before `RATE` is set\n\nIt calls `drain_all`.",
        "## History API\n\nCall `drain_all`.",
        "## Removed\n\n## Kept\n\n- `drain_all`",
        "```sh\n# removed\n```\n\nCall `drain_all`.",
    ],
)
OLD_EXAMPLE = Cue(
    "old-example",
    "the example is labelled as the old or the wrong way",
    r"(?m)^[^\w\n]*(?:❌|{old}\b(?: \w+)?[^\w\n]*(?:$|[:(-]))(?![\s\S]*^[^\w\n]*(?:✅|{new}\b))",
    old="before, old, legacy, previously, deprecated, wrong, bad, incorrect, avoid, don't, instead of",
    new="after, new, now, right, good, correct, do, use",
    examples=["{old}:\n\n```sh\ndrain_all\n```", "```py\n# {old} way\ndrain_all()\n```"],
    counterexamples=[
        "```py\n# Before\nfill()\n# {new}\ndrain_all()\n```",
        "Before you commit:\n\n```sh\ndrain_all\n```",
    ],
)
