// Lay a scene out with D3's forces, and draw it. Zooming spreads the nodes, and leaves their size alone.

const LONGEST_LABEL = 28;

/** Returns the zoom's controls. */
function drawScene(svg, scene, focus) {
  const { width, height } = svg.getBoundingClientRect();
  const largest = Math.max(1, ...scene.nodes.map((node) => node.members?.length ?? 0));
  const room = Math.sqrt((width * height) / Math.max(12, scene.nodes.length));
  const spots = scene.nodes.map((node) => ({ node, radius: radiusOf(node, focus, largest, room) }));
  const links = scene.edges.map((edge) => ({ ...edge, source: spots[edge.source], target: spots[edge.target] }));
  layOut(spots, links, width, height);

  const heaviest = Math.max(4, ...links.map((link) => link.ties));
  for (const link of links) {
    const toCode = link.source.node.state === "code" || link.target.node.state === "code";
    link.element = h(`line.edge.${toCode ? "to-code" : ""}.${link.isFar ? "far" : ""}`,
      { "stroke-width": 0.7 + (2 * link.ties) / heaviest });
  }
  for (const spot of spots) spot.element = nodeElement(spot, focus, (on) => pointAt(svg, on && spot, spots, links));
  fill(svg, h("g", links.map((link) => link.element)), h("g", spots.map((spot) => spot.element)));
  svg.classList.remove("pointing");

  function place({ transform }) {
    for (const spot of spots) {
      spot.at = transform.apply([spot.x, spot.y]);
      spot.element.setAttribute("transform", `translate(${spot.at})`);
    }
    for (const { source, target, element } of links) {
      d3.select(element).attr("x1", source.at[0]).attr("y1", source.at[1]).attr("x2", target.at[0]).attr("y2", target.at[1]);
    }
    placeLabels(spots, focus);
  }
  const zoom = d3.zoom().scaleExtent([0.5, 12]).clickDistance(4).on("zoom", place);
  const stage = d3.select(svg).call(zoom);
  const fit = () => zoom.transform(stage, d3.zoomIdentity);
  fit();
  return {
    fit,
    by: (factor) => zoom.scaleBy(stage, factor),
    pan: (...steps) => zoom.translateBy(stage, ...steps.map((step) => step / d3.zoomTransform(svg).k)),
  };
}

function radiusOf(node, focus, largest, room) {
  if (node.members) return 12 + (focus ? 0.05 : 0.16) * room * Math.sqrt(node.members.length / largest);
  return node === focus ? 13 : Math.min(node.state === "code" ? 6 : 9, room / 7, 5 + Math.sqrt(node.ties.length));
}

/** It runs to its end at once, and D3's forces are seeded, so the same scene always looks the same. */
function layOut(spots, links, width, height) {
  const degree = d3.rollup(links.flatMap((link) => [link.source, link.target]), (ends) => ends.length, (spot) => spot);
  const springs = d3.forceLink(links)
    .distance((link) => (link.isFar ? 180 : 60) + link.source.radius + link.target.radius)
    .strength((link) => (link.isFar ? 0.1 : 0.9) / Math.min(degree.get(link.source), degree.get(link.target)));
  // Neighbours are first drawn together, while nodes can still pass each other. Fewer edges then cross.
  d3.forceSimulation(spots).stop()
    .force("springs", d3.forceLink(links).distance(0)).force("charge", d3.forceManyBody().strength(-2)).tick(40)
    .alpha(1).force("springs", springs).force("charge", d3.forceManyBody().strength(-350))
    .force("x", d3.forceX()).force("y", d3.forceY()).tick(250);
  for (const [axis, size, margin] of [["x", width, Math.min(100, width / 6)], ["y", height, 85]]) {
    const [least, most] = d3.extent(spots, (spot) => spot[axis]);
    const stretch = Math.min(2.5, (size - 2 * margin) / (most - least || 1));
    for (const spot of spots) spot[axis] = size / 2 + (spot[axis] - (least + most) / 2) * stretch;
  }
  // Fitting may have pushed nodes into each other.
  const apart = d3.forceCollide(({ node, radius }) => radius + (node.members ? 16 : 4));
  d3.forceSimulation(spots).stop().force("apart", apart).tick(30);
}

/** A note is a dot, code a square, and a project a ring of its notes' states. */
function nodeElement(spot, focus, point) {
  const { node, radius } = spot;
  const side = 1.7 * radius;
  const shape = node.state === "code"
    ? h("rect.shape", { x: -side / 2, y: -side / 2, width: side, height: side, rx: radius / 3 })
    : h("circle.shape", { r: radius });
  const name = node.members ? node.name.split("/").at(-1) : node.name;
  spot.label = name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name;
  const open = () => (location.hash = address("graph", node.place));
  return h(`g.node.${node.state}.${node.members ? "group" : ""}.${node === focus ? "chosen" : ""}`,
    {
      tabindex: 0, role: "link", "aria-label": `${node.name}, ${node.kind ?? node.state}`,
      onclick: open,
      onkeydown: (event) => event.key === "Enter" && open(),
      onpointerenter: () => point(true), onpointerleave: () => point(false),
      onfocus: () => point(true), onblur: () => point(false),
    },
    h("title", node.id ?? node.name), shape, node.kind === "project" && ring(node, radius),
    node.members && h("text.size", { y: 4 }, number(membersOf(node).length)),
    h("text.name", spot.label));
}

function ring(project, radius) {
  const arc = d3.arc().innerRadius(radius * 0.7).outerRadius(radius);
  const slices = d3.pie().sort(null).value(([, count]) => count);
  const counts = Object.entries(tallyOf(membersOf(project))).filter(([, count]) => count);
  return slices(counts).map((slice) => h(`path.slice.${slice.data[0]}`, { d: arc(slice) }));
}

function pointAt(svg, spot, spots, links) {
  const own = links.filter((link) => link.source === spot || link.target === spot);
  const near = new Set([spot, ...own, ...own.flatMap((link) => [link.source, link.target])]);
  for (const each of [...spots, ...links]) each.element.classList.toggle("near", near.has(each));
  svg.classList.toggle("pointing", Boolean(spot));
}

/** The spots come worst first, so of two labels that would overlap the more telling one stays. A label goes below or above. */
function placeLabels(spots, focus) {
  const taken = spots.map(({ at: [x, y], radius }) => [x, y, radius * 0.7, radius * 0.7]);
  const stays = ({ node }) => node === focus || Boolean(node.members && (focus || spots.length <= 30));
  for (const spot of [...spots].sort((a, b) => stays(b) - stays(a))) {
    const { at: [left, top], radius, label, element } = spot;
    const boxAt = (offset) => [left, top + offset, label.length * 3.4 + 3, 7];
    const isFree = (box) => !taken.some(([x, y, across, down]) => Math.abs(x - box[0]) < across + box[2] && Math.abs(y - box[1]) < down + box[3]);
    const below = radius + 10;
    const offset = stays(spot) ? below : [below, -below].find((each) => isFree(boxAt(each)));
    element.lastChild.setAttribute("y", (offset ?? below) + 4);
    if (!element.classList.toggle("crowded", !offset)) taken.push(boxAt(offset));
  }
}
