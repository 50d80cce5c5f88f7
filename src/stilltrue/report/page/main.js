// Show the view that the address names.

import { waiting } from "./data.js";
import { fill } from "./elements.js";
import { graphView } from "./graph.js";
import { currentStep, restorePosition, savePosition } from "./history.js";
import { onSearchKey } from "./keys.js";
import { linksView } from "./links.js";
import { overviewView } from "./overview.js";
import { queueView } from "./queue.js";
import { number } from "./words.js";

const VIEWS = { overview: overviewView, queue: queueView, graph: graphView, links: linksView };
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const main = byId("view");
let shown = { view: "", step: "" };

function named() {
  const [name, query] = location.hash.slice(1).split("?");
  return { view: Object.hasOwn(VIEWS, name) ? name : "overview", chosen: Object.fromEntries(new URLSearchParams(query)) };
}

function show() {
  const { view, chosen } = named();
  for (const link of document.querySelectorAll(".masthead nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${view}` ? "page" : null;
  }
  fill(main, VIEWS[view](chosen));
  const step = currentStep();
  if (!restorePosition(step) && view !== shown.view) scrollTo(0, 0);
  shown = { view, step };
}

// The browser would scroll before the view is there.
history.scrollRestoration = "manual";
addEventListener("pagehide", () => savePosition(shown.step));
addEventListener("keydown", onSearchKey);

addEventListener("hashchange", () => {
  const control = document.activeElement?.closest("select")?.ariaLabel;
  savePosition(shown.step);
  show();
  // What had the focus is gone, so the keyboard goes on from what took its place.
  const successor = /** @type {HTMLElement?} */ (main.querySelector(control ? `select[aria-label="${control}"]` : ".details h2"));
  if (document.activeElement === document.body) (successor ?? main).focus({ preventScroll: true });
});

byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});

byId("waiting").textContent = waiting ? number(waiting) : "";
// The other views need the data that follows this script.
if (named().view === "overview") show();
else addEventListener("DOMContentLoaded", show);
