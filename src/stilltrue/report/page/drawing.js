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

  const zoom = d3.behavior.zoom().size([width, height]).scaleExtent([0.5, 12]).on("zoom", place);
  function place() {
    const [[left, top], scale] = [zoom.translate(), zoom.scale()];
    for (const spot of spots) {
      spot.at = [left + spot.x * scale, top + spot.y * scale];
      spot.element.setAttribute("transform", `translate(${spot.at})`);
    }
    for (const { source, target, element } of links) {
      d3.select(element).attr({ x1: source.at[0], y1: source.at[1], x2: target.at[0], y2: target.at[1] });
    }
    hideCrowdedLabels(spots, focus);
  }
  d3.select(svg).call(zoom);
  place();
  return {
    fit() { zoom.scale(1).translate([0, 0]); place(); },
    by(factor) {
      const [before, [left, top]] = [zoom.scale(), zoom.translate()];
      const grown = zoom.scale(before * factor).scale() / before;
      zoom.translate([width / 2 + (left - width / 2) * grown, height / 2 + (top - height / 2) * grown]);
      place();
    },
    pan(x, y) { zoom.translate([zoom.translate()[0] + x, zoom.translate()[1] + y]); place(); },
  };
}

function radiusOf(node, focus, largest, room) {
  if (node.members) return 12 + (focus ? 0.05 : 0.16) * room * Math.sqrt(node.members.length / largest);
  return node === focus ? 13 : Math.min(node.state === "code" ? 6 : 9, room / 7, 5 + Math.sqrt(node.ties.length));
}

/** It starts from a spiral and runs to its end at once, so the same scene always looks the same. */
function layOut(spots, links, width, height) {
  spots.forEach((spot, at) => {
    [spot.x, spot.y] = [Math.cos, Math.sin].map((of) => 30 * Math.sqrt(at) * of(at * 2.4));
  });
  const force = d3.layout.force().nodes(spots).links(links).size([0, 0]).gravity(0.16).charge(-700)
    .linkDistance((link) => (link.isFar ? 180 : 60) + link.source.radius + link.target.radius)
    .linkStrength((link) => (link.isFar ? 0.1 : 0.7) / Math.min(link.source.weight, link.target.weight))
    .start();
  for (let step = 0; step < 200; step++) force.tick();
  force.stop();
  for (const [axis, size, margin] of [["x", width, Math.min(100, width / 6)], ["y", height, 85]]) {
    const [least, most] = d3.extent(spots, (spot) => spot[axis]);
    const stretch = Math.min(2.5, (size - 2 * margin) / (most - least || 1));
    for (const spot of spots) spot[axis] = size / 2 + (spot[axis] - (least + most) / 2) * stretch;
  }
  for (let round = 0; round < 12; round++) pushApart(spots);
}

function pushApart(spots) {
  spots.forEach((one, at) => {
    for (const other of spots.slice(at + 1)) {
      const [x, y] = [other.x - one.x, other.y - one.y];
      const gap = one.node.members || other.node.members ? 22 : 6;
      const push = ((one.radius + other.radius + gap) / (Math.hypot(x, y) || 1) - 1) / 2;
      if (push > 0) [one.x, one.y, other.x, other.y] = [one.x - x * push, one.y - y * push, other.x + x * push, other.y + y * push];
    }
  });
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
      onclick: (event) => event.defaultPrevented || open(), // D3 prevents the click that ends a drag
      onkeydown: (event) => event.key === "Enter" && open(),
      onpointerenter: () => point(true), onpointerleave: () => point(false),
      onfocus: () => point(true), onblur: () => point(false),
    },
    h("title", node.id ?? node.name), shape, node.kind === "project" && ring(node, radius),
    node.members && h("text.size", { y: 4 }, number(membersOf(node).length)),
    h("text.name", { y: radius + 14 }, spot.label));
}

function ring(project, radius) {
  const arc = d3.svg.arc().innerRadius(radius * 0.7).outerRadius(radius);
  const slices = d3.layout.pie().sort(null).value(([, count]) => count);
  const counts = Object.entries(tallyOf(membersOf(project))).filter(([, count]) => count);
  return slices(counts).map((slice) => h(`path.slice.${slice.data[0]}`, { d: arc(slice) }));
}

function pointAt(svg, spot, spots, links) {
  const own = links.filter((link) => link.source === spot || link.target === spot);
  const near = new Set([spot, ...own, ...own.flatMap((link) => [link.source, link.target])]);
  for (const each of [...spots, ...links]) each.element.classList.toggle("near", near.has(each));
  svg.classList.toggle("pointing", Boolean(spot));
}

/** The spots come worst first, so of two labels that would overlap the more telling one stays. */
function hideCrowdedLabels(spots, focus) {
  const taken = spots.map(({ at: [x, y], radius }) => [x, y, radius * 0.7, radius * 0.7]);
  const stays = ({ node }) => node === focus || Boolean(node.members && (focus || spots.length <= 30));
  for (const spot of [...spots].sort((a, b) => stays(b) - stays(a))) {
    const { at, radius, label, element } = spot;
    const box = [at[0], at[1] + radius + 10, label.length * 3.4 + 3, 7];
    const overlaps = ([x, y, across, down]) => Math.abs(x - box[0]) < across + box[2] && Math.abs(y - box[1]) < down + box[3];
    if (!element.classList.toggle("crowded", !stays(spot) && taken.some(overlaps))) taken.push(box);
  }
}
