// The graph view. It opens on projects and repos, and goes down to their members and a node's neighbours.

const MOST_NODES = 5 * NODES_SHOWN; // beyond that a drawing says nothing, and the list or a search is the way
const PANS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

function graphView(chosen) {
  const { groups, relations, nodes } = network();
  const focus = focusOf(chosen);
  const svg = h("svg", { role: "group", "aria-label": "Notes and code", onkeydown: pan });
  const [details, caption] = [h("aside.details", { "aria-label": "Details" }), h("p.caption.muted")];
  let [limit, query, zoom] = [NODES_SHOWN, "", null];

  function pan(event) {
    if (!PANS[event.key]) return;
    event.preventDefault();
    zoom.pan(...PANS[event.key]);
  }
  function draw() {
    const scene = sceneOf(focus, limit);
    zoom = drawScene(svg, scene, focus);
    caption.hidden = scene.shown === scene.of;
    fill(caption, `${number(scene.shown)} of ${number(scene.of)}`, limit < MOST_NODES &&
      h("button", { type: "button", onclick: () => { limit += NODES_SHOWN; draw(); } }, "Draw more"));
  }
  const describe = () => fill(details, query ? searchResults(query, focus?.members && focus) : detailsOf(focus));
  const update = () => { if (stage.clientWidth) draw(); describe(); };

  const search = searchBox("Search notes and code", (text) => {
    details.parentNode.classList.toggle("searching", Boolean((query = text)));
    describe();
  });
  // A result may be the node that is open already, and then no new view takes the search away.
  details.addEventListener("click", (event) => event.target.closest("li a")?.hash === location.hash && show());
  search.addEventListener("keydown", (event) => event.key === "Enter" && query && details.querySelector("li a")?.click());
  const projects = [...groups.values()].filter((group) => group.kind === "project").map((g) => [g.place.project, g.name]);
  const zoomButton = (label, sign, onclick) => h("button.button", { type: "button", "aria-label": label, onclick }, sign);
  const stage = h("div.stage", trail(focus), svg, caption,
    h("div.zoom", zoomButton("Zoom in", "+", () => zoom.by(1.5)), zoomButton("Zoom out", "−", () => zoom.by(1 / 1.5)),
      zoomButton("Fit", "Fit", () => zoom.fit())));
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
    h("div.card.browser", stage, details),
  ];
}

function trail(focus) {
  return h("nav.trail", { "aria-label": "Where you are" },
    [{ name: "Vault" }, focus?.group, focus].map((step) => step && h("a.cut", { href: address("graph", step.place) }, step.name)));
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
