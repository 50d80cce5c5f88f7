// One row of the queue: a note's sentences and their fixes, beside what the code says now.

import { h } from "./elements.js";
import { dayName, number, spaced } from "./words.js";

const COMMITS_SHOWN = 5;
const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/;

/** @param {Proof} proof */
export function proofRow(proof) {
  return h("div.proof",
    h("div.said",
      proof.sentences.map((each) => h("div",
        h("p.label", `The note, line ${each.line}`), h("blockquote", prose(each.text, each.words)), each.fixes.map(fixLine),
        each.supersede && h("p.muted", "The note decided this. If that is reversed, write its successor and run ",
          h("code", "stilltrue supersede"), "."))),
      !proof.sentences.length && h("p.muted", "The note is anchored to this code, and no sentence names it.")),
    h("div.against",
      h("div", h("p.label", "The code"), proof.anchor && h("p", h("code", proof.anchor))),
      proof.facts.map(([kind, now]) => h("p", h("span.tag", spaced(kind)), " ", prose(now, []))),
      proof.diff.length > 0 && h("pre.diff", { tabindex: 0 }, h("code", proof.diff.map(diffLine))),
      proof.commits.slice(0, COMMITS_SHOWN).map(commitLine),
      proof.commits.length > COMMITS_SHOWN && h("p.muted", `and ${number(proof.commits.length - COMMITS_SHOWN)} earlier`)));
}

/**
 * Show code spans as code, and mark the words in doubt. Every other character stands for itself.
 * @param {string} text @param {string[]} words
 */
function prose(text, words) {
  // Of a list, each code span is marked.
  const names = words.flatMap((word) => (word.includes("`") ? word.split("`").filter((_, at) => at % 2) : word));
  const escaped = names.filter(Boolean).sort((a, b) => b.length - a.length).map((word) => word.replace(/\W/g, "\\$&"));
  const doubted = new RegExp(`(?<!\\w)(${escaped.join("|") || "(?!)"})(?!\\w)`);
  const marked = (part) => part.split(doubted).map((piece, at) => (at % 2 ? h("mark", piece) : piece));
  // The split gives text, backticks, code, text, and so on.
  return text.split(CODE_SPAN).map((part, at) => (at % 3 === 0 ? marked(part) : at % 3 === 2 && h("code", marked(part))));
}

/** @param {Fix} fix */
function fixLine({ certain, edits }) {
  return h("div.fix", h(`span.tag.${certain ? "sound" : "doubted"}`, certain ? "certain fix" : "likely fix"),
    h("ul", edits.map((edit) =>
      h("li", edit.old && h("del", edit.old), edit.old && edit.new && " → ", edit.new && h("ins", edit.new)))));
}

/** @param {string} line */
function diffLine(line) {
  if (line.startsWith("@@")) return h("i", line.slice(3) || "⋯");
  return h({ "+": "ins", "-": "del" }[line[0]] ?? "span", line || " ");
}

/** @param {Commit} cause */
function commitLine({ commit, url, date, subject }) {
  const id = h("code", commit.slice(0, 7));
  return h("p.commit.muted", url ? h("a", { href: url }, id) : id, ` ${dayName(date)} · ${subject}`);
}
