// The panel beside the drawing. It lists all that the drawing holds, so it is a way through the graph too.

import { healthBar, legend } from "./charts.js";
import { STATES } from "./data.js";
import { h, obsidianLink, paged, pathLine } from "./elements.js";
import { address } from "./history.js";
import { contentsOf, membersOf, searchNetwork, tallyOf, tiesOf, worstFirst } from "./network.js";
import { counted, number, spaced } from "./words.js";

// A relation as it reads from its far end.
const REVERSED = {
  anchors: "anchored by", mentions: "mentioned by", links_to: "linked from", contains: "part of",
  calls: "called by", imports: "imported by", implements: "implemented by", extends: "extended by",
  depends_on: "needed by", supersedes: "superseded by", superseded_by: "supersedes", amends: "amended by",
  relates_to: "relates to", caused_by: "causes", fixed_by: "fixes",
};

const FATES = { gone: "The code no longer has this.", renamed: "It was renamed or moved, and a note still has the old name." };

const panelTitle = (text) => h("h2", { tabindex: -1 }, text);

/** @param {GraphNode} [focus] */
export function detailsOf(focus) {
  if (!focus) {
    const groups = contentsOf();
    return [panelTitle("The whole vault"), h("p.muted", "Rings are projects and squares are repos. Open one to see what is in it."),
      ["project", "repo"].map((kind) => nodeList(`${kind}s`, groups.filter((group) => group.kind === kind)))];
  }
  return focus.members ? groupDetails(focus) : nodeDetails(focus);
}

/** @param {GraphNode} group */
function groupDetails(group) {
  const tally = tallyOf(group.members ?? []);
  return [
    panelTitle(group.name),
    group.kind === "project" && [healthBar(tally), legend(tally)],
    tally.stale + tally.doubted > 0 && h("a.button", { href: address("queue", group.place) }, "See its queue"),
    nodeList(group.kind === "project" ? "Notes" : "Code that notes describe", contentsOf(group)),
  ];
}

/** @param {GraphNode} node */
function nodeDetails(node) {
  const byRelation = new Map();
  for (const { relation, other, outgoing } of tiesOf(node)) {
    const name = outgoing ? spaced(relation) : REVERSED[relation] ?? `${spaced(relation)} this`;
    byRelation.set(name, (byRelation.get(name) ?? new Set()).add(other));
  }
  const waits = node.state === "stale" || node.state === "doubted";
  return [
    panelTitle(node.name),
    h("p.muted", node.id),
    node.fate && h("p", h(`span.tag.${node.fate}`, node.fate), " ", FATES[node.fate]),
    node.state !== "code" && [
      h("p.row", h(`span.tag.${node.state}`, node.state),
        [node.type, node.status].map((word) => word && word !== node.state && h("span.tag.unwatched", word))),
      h("p.muted", `${STATES[node.state]}.`),
      h("p.row", obsidianLink(node.id), waits && h("a.button", { href: address("queue", { note: node.id }) }, "See why")),
    ],
    [...byRelation].map(([name, others]) => nodeList(name, worstFirst([...others]))),
    !byRelation.size && h("p.muted", node.ties.length ? "The filters hide all its ties." : "Nothing is tied to it."),
  ];
}

export function searchResults(query, group) {
  const found = searchNetwork(query, group);
  return [panelTitle(`${found.length ? counted(found.length, "result") : "Nothing found"}${group ? ` in ${group.name}` : ""}`),
    nodeList("Notes and code", found)];
}

/** @param {string} name @param {GraphNode[]} nodes */
function nodeList(name, nodes) {
  const list = h("ul");
  const item = (/** @type {GraphNode} */ node) => h("li", h("a.result", { href: address("graph", node.place), title: node.id },
    node.state && h(`span.dot.${node.state}.${node.fate ?? ""}`, { role: "img", "aria-label": node.state }),
    node.members ? pathLine(node.name) : h("span.cut", node.name),
    node.fate && h(`span.tag.${node.fate}`, node.fate),
    node.hint && h("span.muted", pathLine(node.hint)),
    node.members && h("span.muted", number(membersOf(node).length))));
  return nodes.length > 0 && [h("h3.label", `${name} · ${number(nodes.length)}`), list, paged(list, nodes, 40, item)];
}
