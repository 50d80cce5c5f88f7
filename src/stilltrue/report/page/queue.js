// The queue: what each waiting note says, beside what the code says now.

const [PROOFS_SHOWN, COMMITS_SHOWN] = [2, 5];
// A code span is matched only to be kept.
const LINK = /(`[^`]+`)|\[([^\[\]]+)\]\([^()\s]+\)|\[\[(?:[^\[\]|]+\|)?([^\[\]]+)\]\]/g;

const queueEntries = once(() => readData("queue").map((entry) => {
  const sentences = entry.proofs.flatMap((proof) => [proof.anchor, ...proof.sentences.map((each) => each.text)]);
  const commits = entry.proofs.flatMap((proof) => proof.commits);
  const words = folded([entry.title, entry.path, ...sentences, ...commits.map((each) => each.subject)].join(" "));
  return { ...entry, words, commits };
}));

// For each filter in the address: its label, and the pairs of a value and its name that an entry has.
const QUEUE_FILTERS = {
  project: ["All projects", (entry) => [[entry.project, projectName(entry.project)]]],
  state: ["Any status", (entry) => [[entry.state, entry.state]]],
  reason: ["Any reason", (entry) => [[entry.reason, spaced(entry.reason)]]],
  commit: ["Any commit", (entry) => entry.commits.map((c) => [c.commit, `${c.commit.slice(0, 7)} ${c.subject}`])],
};

function queueView(chosen) {
  const [list, count] = [h("div"), h("p.muted", { role: "status" })];
  let query = "";
  function update() {
    const matches = matcher(query);
    const found = queueEntries().filter((entry) =>
      matches(entry.words) && (!chosen.note || chosen.note === entry.path) &&
      Object.entries(QUEUE_FILTERS).every(([name, [, of]]) =>
        !chosen[name] || of(entry).some(([value]) => value === chosen[name])));
    const cards = h("div");
    const none = waiting ? "No note matches." : "Nothing waits for review.";
    fill(list, cards, paged(cards, found, 20, entryCard), !found.length && h("p.empty", none));
    fill(count, `${found.length < waiting ? `${number(found.length)} of ` : ""}${counted(waiting, "note")}. `,
      summary.evidence !== "diff" && waiting > 0 &&
        ["Lines of code are left out: ", h("code", "--evidence diff"), " shows them."]);
  }
  function change(changes) {
    history.replaceState(null, "", address("queue", Object.assign(chosen, { note: "" }, changes)));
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
    h("div.toolbar", searchBox("Search the queue", (text) => { query = text; change({}); }), selects),
    list,
  ];
}

function entryCard(entry) {
  const rest = entry.proofs.slice(PROOFS_SHOWN);
  const since = entry.state === "stale" ? `stale${entry.since ? ` since ${dayName(entry.since)}` : ""}` : "not marked";
  const why = entry.reason === "by_hand" ? "Someone marked this note stale."
    : "The code that was at hand shows nothing against it. It may be mended already, or its repo is missing.";
  return h(`article.card.entry.${entry.state}`,
    h("header",
      h("div", h("h2", entry.title, h("span.tag", spaced(entry.reason))), h("p.muted", `${entry.path} · ${since}`)),
      obsidianLink(entry.path), h("a.button", { href: address("graph", { node: entry.path }) }, "Graph")),
    entry.proofs.slice(0, PROOFS_SHOWN).map(proofRow),
    rest.length > 0 && h("details", h("summary.muted", `${number(rest.length)} more in this note`), rest.map(proofRow)),
    !entry.proofs.length && h("p.muted", why));
}

function proofRow(proof) {
  return h("div.proof",
    h("div.said",
      proof.sentences.map((each) =>
        h("div", h("p.label", `The note, line ${each.line}`), h("blockquote", prose(each.text, each.words)))),
      !proof.sentences.length && h("p.muted", "The note is anchored to this code, and no sentence names it.")),
    h("div.against",
      h("div", h("p.label", "The code"), proof.anchor && h("p", h("code", proof.anchor))),
      proof.facts.map(([kind, now]) => h("p", h("span.tag", spaced(kind)), " ", prose(now, []))),
      proof.diff.length > 0 && h("pre.diff", { tabindex: 0 }, h("code", proof.diff.map(diffLine))),
      proof.commits.slice(0, COMMITS_SHOWN).map(commitLine),
      proof.commits.length > COMMITS_SHOWN && h("p.muted", `and ${number(proof.commits.length - COMMITS_SHOWN)} earlier`)));
}

/** Code spans as code, links as their words unless the target is in doubt, and the words in doubt marked. */
function prose(text, words) {
  const escaped = words.filter(Boolean).sort((a, b) => b.length - a.length).map((word) => word.replace(/\W/g, "\\$&"));
  const doubted = new RegExp(`(?<!\\w)(${escaped.join("|") || "(?!)"})(?!\\w)`);
  const marked = (part) => part.split(doubted).map((piece, at) => (at % 2 ? h("mark", piece) : piece));
  const labelled = (link, label) => (words.some((word) => link.includes(word) && !label.includes(word)) ? link : label);
  return text.replace(LINK, (link, code, label, note) => code ?? labelled(link, label ?? note))
    .split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", marked(part)) : marked(part.replaceAll("**", ""))));
}

function diffLine(line) {
  if (line.startsWith("@@")) return h("i", line.slice(3) || "⋯");
  return h({ "+": "ins", "-": "del" }[line[0]] ?? "span", line || " ");
}

function commitLine({ commit, url, date, subject }) {
  const id = h("code", commit.slice(0, 7));
  return h("p.commit.muted", url ? h("a", { href: url }, id) : id, ` ${dayName(date)} · ${subject}`);
}
