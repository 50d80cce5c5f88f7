// The queue: what each waiting note says, beside what the code says now.

import { once, readData, summary, waiting } from "./data.js";
import { choice, fill, h, obsidianLink, paged, searchBox } from "./elements.js";
import { address, replaceAddress } from "./history.js";
import { proofRow } from "./proofs.js";
import { counted, dayName, folded, matcher, number, projectOption, spaced } from "./words.js";

const PROOFS_SHOWN = 2;
const LEFT_OUT = {
  none: ["With ", 'evidence = "none"', " this page leaves out the commits, what the code says now, the fixes and all lines of code."],
  commits: ["Lines of code are left out: ", "--evidence diff", " shows them."],
};

const queueEntries = once(() => readData("queue").map((entry) => {
  const sentences = entry.proofs.flatMap((proof) => [proof.anchor, ...proof.sentences.map((each) => each.text)]);
  const commits = entry.proofs.flatMap((proof) => proof.commits);
  const words = folded([entry.title, entry.path, ...sentences, ...commits.map((each) => each.subject)].join(" "));
  return { ...entry, words, commits };
}));

// For each filter in the address: its label, and the pairs of a value and its name that an entry has.
/** @type {Record<string, [string, (entry: Entry & {commits: Commit[]}) => [string, string][]]>} */
const QUEUE_FILTERS = {
  project: ["All projects", (entry) => [[entry.project, projectOption(entry.project)]]],
  state: ["Any status", (entry) => [[entry.state, entry.state]]],
  reason: ["Any reason", (entry) => [[entry.reason, spaced(entry.reason)]]],
  commit: ["Any commit", (entry) => entry.commits.map((c) => [c.commit, `${c.commit.slice(0, 7)} ${c.subject}`])],
};

/** @param {Record<string, string>} chosen */
export function queueView(chosen) {
  const [list, count] = [h("div"), h("p.muted", { role: "status" })];
  const [before, setting, after] = LEFT_OUT[summary.evidence] ?? [];
  function update() {
    const matches = matcher(chosen.q ?? "");
    const found = queueEntries().filter((entry) =>
      matches(entry.words) && (!chosen.note || chosen.note === entry.path) &&
      Object.entries(QUEUE_FILTERS).every(([name, [, of]]) =>
        !chosen[name] || of(entry).some(([value]) => value === chosen[name])));
    const cards = h("div");
    const none = waiting ? "No note matches." : "Nothing waits for review.";
    fill(list, cards, paged(cards, found, 20, entryCard), !found.length && h("p.empty", none));
    fill(count, `${found.length < waiting ? `${number(found.length)} of ` : ""}${counted(waiting, "note")}. `,
      setting && waiting > 0 && [before, h("code", setting), after]);
  }
  function change(changes) {
    replaceAddress("queue", Object.assign(chosen, { note: "" }, changes));
    update();
  }
  const selects = Object.entries(QUEUE_FILTERS).map(([name, [label, of]]) => {
    const options = [...new Map(queueEntries().flatMap(of))];
    return options.length > 0 &&
      choice(`Filter by ${name}`, [["", label], ...options], chosen[name], (value) => change({ [name]: value }));
  });
  update();
  return [
    h("div.heading", h("h1", "Is it still true?"), count),
    h("div.toolbar", searchBox("Search the queue", chosen.q, (q) => change({ q })), selects),
    list,
  ];
}

/** @param {Entry} entry */
function entryCard(entry) {
  const rest = entry.proofs.slice(PROOFS_SHOWN);
  const since = entry.state === "stale" ? `stale${entry.since ? ` since ${dayName(entry.since)}` : ""}` : "not marked";
  const why = entry.reason === "by_hand" ? "Someone marked this note stale."
    : "The code that was at hand shows nothing against it. It may be mended already, or its repo is missing.";
  return h(`article.card.entry.result.${entry.state}`, { tabindex: -1 },
    h("header",
      h("div", h("h2", entry.title, h("span.tag", spaced(entry.reason))), h("p.muted", `${entry.path} · ${since}`)),
      obsidianLink(entry.path), h("a.button", { href: address("graph", { node: entry.path }) }, "Graph")),
    entry.proofs.slice(0, PROOFS_SHOWN).map(proofRow),
    rest.length > 0 && h("details", h("summary.muted", `${number(rest.length)} more in this note`), rest.map(proofRow)),
    !entry.proofs.length && h("p.muted", why));
}
