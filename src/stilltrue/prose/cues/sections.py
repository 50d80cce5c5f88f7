"""Headings that tell what a decision decided from its background. Each example is a heading's text."""

from stilltrue.prose.cues.cue import Cue

DECISION_HEADING = Cue(
    "decision-heading",
    "it stands under the heading of what was decided",
    r"[\W\d]*(?:the |our )?{decision}(?: outcome)?\W*$",
    decision="decisions?, resolution, entscheidung, décision, decisión, decisão,"
    " решение, 决策, 决定, 決定, 결정",
    examples=["{decision}", "2. The {decision}", "{decision} outcome"],
    counterexamples=["Decision drivers"],
)
BACKGROUND_HEADING = Cue(
    "background-heading",
    "it stands in a decision's background, which tells how things were then",
    r"[\W\d]*(?:(?:considered|rejected|other) )?{background}"
    r"(?: (?:and|&) [\w ]+| considered| statement)?\W*$",
    background="context, background, problem, motivation, alternatives?, options, references?,"
    " related, links, sources, decision drivers, kontext, contexte, contexto, контекст, 背景, 배경",
    examples=["{background}", "Rejected {background}", "{background} and scope"],
    counterexamples=["Context windows are capped"],
)
