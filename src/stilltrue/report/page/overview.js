// The first view: how the vault is doing, and where to look.

import { healthBar, presentIn, sparkline, trendChart, waffle } from "./charts.js";
import { summary, waiting } from "./data.js";
import { h, paged } from "./elements.js";
import { address } from "./history.js";
import { counted, dayName, number, projectName, spaced } from "./words.js";

export function overviewView() {
  const causes = summary.causes.length > 0 && causesPanel();
  return [
    h("section.hero",
      h("div", h("p.label", `${summary.past ? "As of " : ""}${dayName(summary.date)}`), headline(), lede(), nextStep()),
      presentIn(summary).length > 0 && waffle(summary)),
    figures(),
    h("div.panels",
      h(`section.card.panel.${causes ? "" : "wide"}`, h("h2", "Notes waiting, over time"),
        h("p.muted", "Marks come from the vault's history. Doubts are today's, dated by their commits."),
        trendChart()),
      causes,
      summary.notes > 0 && projectsPanel()),
    h("footer.muted", "Written by stilltrue. This page loads nothing and sends nothing.",
      summary.evidence === "none" && [" With ", h("code", 'evidence = "none"'), " it leaves out the commits that cause most."]),
  ];
}

function headline() {
  if (waiting) return h("h1", h("em", counted(waiting, "note")), " may no longer be true.");
  if (summary.sound) return h("h1", `Nothing stands against ${counted(summary.sound, "watched note")}.`);
  return h("h1", summary.unchecked ? "These notes could not be checked." : "No note is tied to code yet.");
}

function lede() {
  const reasons = Object.entries(summary.reasons).map(([reason, count]) => `${number(count)} ${spaced(reason)}`);
  return h("p.lede",
    `The vault has ${counted(summary.living, "living note")} and ${counted(summary.records, "record")}. `,
    summary.stale > 0 && `Marked stale: ${reasons.join(", ")}. `,
    summary.doubted > 0 && `Not marked, though the code has moved on: ${number(summary.doubted)}. `,
    summary.problems > 0 && `${counted(summary.problems, "problem")} kept something from being checked.`);
}

function nextStep() {
  return summary.next && h("p.next", h("code", summary.next.command), h("span.muted", `Next: ${summary.next.why}`));
}

function figures() {
  const { watched, living, longest_wait: wait, last_run: run } = summary;
  const figure = (name, value, remark) => h("div", h("dt.label", name), h("dd.value", value), h("dd.muted.cut", remark));
  return h("dl.card.figures",
    figure("Watched", living ? `${Math.floor((100 * watched) / living)}%` : "–",
      `${number(watched)} of ${counted(living, "living note")}`),
    figure("Longest wait", wait ? (wait.days ? counted(wait.days, "day") : "Under a day") : "–",
      wait ? h("a", { href: address("queue", { note: wait.path }), title: wait.path }, wait.path.split("/").at(-1)) : summary.stale ? "No mark has a date" : "No note is marked"),
    figure("Broken links", number(summary.broken_links),
      summary.broken_links ? h("a", { href: address("links") }, "See the broken links") : "To notes and headings"),
    figure("Last run", run ? dayName(run.date) : "–", run ? runRemark(run) : "None committed"));
}

function runRemark(run) {
  const days = Math.round((Date.parse(summary.date) - Date.parse(run.date)) / 864e5);
  return run.failed ? "It failed" : days > 0 ? `${counted(days, "day")} before this page` : "On the day of this page";
}

function causesPanel() {
  return h("section.card.panel", h("h2", "Commits that cause most"), h("p.muted", "By the number of notes waiting."),
    h("ol.causes", summary.causes.slice(0, 4).map((cause) =>
      h("li", h("a", { href: address("queue", { commit: cause.commit }), title: cause.subject },
        h("b", number(cause.notes)), h("span.cut", cause.subject),
        h("span.muted.cut", `${cause.repo} · ${cause.commit.slice(0, 7)} · ${dayName(cause.date)}`))))));
}

function projectsPanel() {
  const body = h("tbody");
  const columns = [["", "Project"], ["health", "Health"], ["number.optional", "Living"], ["number.optional", "Records"],
    ["number.optional", "Watched"], ["number", "Stale"], summary.doubted > 0 && ["number", "Doubted"], ["optional", "Trend"]]
    .filter((column) => column !== false);
  return h("section.card.panel.wide", h("h2", "Health by project"),
    h("table", h("thead", h("tr", columns.map(([kind, name]) => h(`th.${kind}`, { scope: "col" }, name)))), body),
    paged(body, summary.projects, 15, projectRow));
}

/** @param {Summary["projects"][number]} project */
function projectRow(project) {
  const count = (state) => h(`td.number.${state}`, project[state]
    ? h("a", { href: address("queue", { project: project.name, state }) }, number(project[state]))
    : h("span.muted", "–"));
  return h("tr",
    h("th", { scope: "row" }, h("a", { href: address("graph", { project: project.name }) }, projectName(project.name))),
    h("td", healthBar(project)),
    [project.living, project.records, project.watched].map((value) => h("td.number.optional", number(value))),
    count("stale"), summary.doubted > 0 && count("doubted"), h("td.optional", sparkline(project.name)));
}
