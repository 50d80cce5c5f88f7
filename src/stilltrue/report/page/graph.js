// The graph view. It opens on projects and repos, and goes down to their members and a node's neighbours.

import { detailsOf, searchResults } from "./details.js";
import { drawScene } from "./drawing.js";
import { choice, fill, h, pathLine, searchBox } from "./elements.js";
import { address, replaceAddress } from "./history.js";
import { RANKS, focusOf, hidden, network, tallyOf } from "./network.js";
import { NODES_SHOWN, sceneOf } from "./scene.js";
import { number, projectOption, spaced } from "./words.js";
import { zoomable } from "./zoom.js";

const MOST_NODES = 5 * NODES_SHOWN; // beyond that a drawing says nothing, and the list or a search is the way
const PANS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

/** @param {Record<string, string>} chosen */
export function graphView(chosen) {
  const { groups, relations, nodes } = network();
  const focus = focusOf(chosen);
  const svg = h("svg", { role: "group", "aria-label": "Notes and code", onkeydown: pan });
  const [details, caption] = [h("aside.details", { "aria-label": "Details" }), h("p.caption.muted")];
  let limit = NODES_SHOWN;
  /** @type {ReturnType<typeof drawScene> | undefined} */
  let place;
  const zoom = zoomable(svg, (viewpoint) => place?.(viewpoint));

  function pan(event) {
    if (!PANS[event.key]) return;
    event.preventDefault();
    const [x, y] = PANS[event.key];
    zoom.pan(x, y);
  }
  function draw() {
    const scene = sceneOf(focus, limit);
    place = drawScene(svg, scene, focus);
    zoom.fit();
    caption.hidden = scene.shown === scene.of;
    fill(caption, `${number(scene.shown)} of ${number(scene.of)}`, limit < MOST_NODES &&
      h("button", { type: "button", onclick: () => { limit += NODES_SHOWN; draw(); } }, "Draw more"));
  }
  function describe() {
    browser.classList.toggle("searching", Boolean(chosen.q));
    fill(details, chosen.q ? searchResults(chosen.q, focus?.members && focus) : detailsOf(focus));
  }
  const update = () => { if (stage.clientWidth) draw(); describe(); };

  const search = searchBox("Search notes and code", chosen.q, (q) => {
    replaceAddress("graph", Object.assign(chosen, { q }));
    describe();
  });
  search.addEventListener("keydown", (event) => event.key === "Enter" && chosen.q && details.querySelector("a")?.click());
  const projects = [...groups.values()].filter((group) => group.kind === "project")
    .map(({ place }) => [place.project, projectOption(place.project)]);
  const zoomButton = (label, sign, onclick) => h("button.button", { type: "button", "aria-label": label, onclick }, sign);
  const stage = h("div.stage", trail(focus), svg, caption,
    h("div.zoom", zoomButton("Zoom in", "+", () => zoom.by(1.5)), zoomButton("Zoom out", "−", () => zoom.by(1 / 1.5)),
      zoomButton("Fit", "Fit", () => zoom.fit())));
  const browser = h("div.card.browser", stage, details);
  // This also makes the first drawing, once the stage has a size.
  new ResizeObserver(() => stage.clientWidth && draw()).observe(stage);
  describe();
  const tally = tallyOf(nodes);
  return [
    h("div.toolbar", search,
      choice("Filter by project", [["", "All projects"], ...projects.sort()], (focus?.group ?? focus)?.place.project,
        (project) => (location.hash = address("graph", { project })))),
    switches("Status", RANKS.filter((state) => tally[state]), hidden.states, update),
    switches("Relation", relations, hidden.relations, update),
    browser,
  ];
}

function trail(focus) {
  return h("nav.trail", { "aria-label": "Where you are" },
    [{ name: "Vault" }, focus?.group, focus].map((step) => step &&
      h("a.cut", { href: address("graph", step.place) }, step.members ? pathLine(step.name) : step.name)));
}

/** A button for each name, which takes it out of the graph or puts it back. */
function switches(label, names, off, update) {
  const button = (name) => h("button", {
    type: "button", "aria-pressed": !off.has(name),
    onclick: (event) => {
      if (!off.delete(name)) off.add(name);
      event.currentTarget.setAttribute("aria-pressed", !off.has(name));
      update();
    },
  }, off === hidden.states && h(`span.dot.${name}`), spaced(name));
  return names.length > 0 && h("div.chips", { role: "group", "aria-label": label }, h("span.label", label), names.map(button));
}
