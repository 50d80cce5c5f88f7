// Draw a scene of the graph. Zooming spreads the nodes, and leaves their size alone.

import { fill, h } from "./elements.js";
import { address } from "./history.js";
import { layOut } from "./layout.js";
import { membersOf, tallyOf } from "./network.js";
import { cutAtEnd, cutAtFront, number } from "./words.js";

const LONGEST_LABEL = 28;

/** @typedef {Disc & {node: GraphNode, label: string, element: HTMLElement, at: number[]}} Spot */

/**
 * Lay the scene out and draw it. Returns a function that places it as a viewpoint sees it.
 * @param {HTMLElement} svg @param {Scene} scene @param {GraphNode | undefined} focus
 */
export function drawScene(svg, scene, focus) {
  const { width, height } = svg.getBoundingClientRect();
  const largest = Math.max(1, ...scene.nodes.map((node) => node.members?.length ?? 0));
  const room = Math.sqrt((width * height) / Math.max(12, scene.nodes.length));
  /** @type {Spot[]} */
  const spots = scene.nodes.map((node, at) => {
    const [radius, label] = [radiusOf(node, focus, largest, room), labelOf(node, scene.nodes)];
    const element = nodeElement(node, radius, label, (on) => pointAt(svg, on && spots[at], spots, links));
    element.classList.toggle("chosen", node === focus);
    return { node, radius, label, element, padding: node.members ? 20 : 4, x: 0, y: 0, at: [] };
  });
  const heaviest = Math.max(4, ...scene.edges.map((edge) => edge.ties));
  const links = scene.edges.map(({ source, target, ties, isFar }) => {
    const toCode = [source, target].some((end) => scene.nodes[end].state === "code");
    const element = h(`line.edge.${toCode ? "to-code" : ""}.${isFar ? "far" : ""}`, { "stroke-width": 0.7 + (2 * ties) / heaviest });
    return { source: spots[source], target: spots[target], isFar, element };
  });
  layOut(spots, links, width, height);
  fill(svg, h("g", links.map((link) => link.element)), h("g", spots.map((spot) => spot.element)));
  svg.classList.remove("pointing");
  // Many edges are each fainter, or they would hide the nodes.
  svg.style.setProperty("--edge-strength", String(Math.min(1, Math.sqrt(250 / (links.length + 1)))));

  return (/** @type {import("./zoom.js").Viewpoint} */ { x, y, scale }) => {
    for (const spot of spots) {
      spot.at = [x + scale * spot.x, y + scale * spot.y];
      spot.element.setAttribute("transform", `translate(${spot.at})`);
    }
    for (const { source, target, element } of links) {
      const ends = [...source.at, ...target.at];
      ["x1", "y1", "x2", "y2"].forEach((name, at) => element.setAttribute(name, String(ends[at])));
    }
    placeLabels(spots, focus);
  };
}

/** @param {GraphNode} node */
function radiusOf(node, focus, largest, room) {
  if (node.members) return 12 + (focus ? 0.05 : 0.16) * room * Math.sqrt(node.members.length / largest);
  return node === focus ? 13 : Math.min(node.state === "code" ? 6 : 9, room / 7, 5 + Math.sqrt(node.ties.length));
}

/** A node's name, with its folder where the scene has a namesake. @param {GraphNode} node @param {GraphNode[]} nodes */
function labelOf(node, nodes) {
  const shortName = (each) => (each.members ? each.name.split("/").at(-1) : each.name);
  const hasNamesake = nodes.some((other) => other !== node && shortName(other) === shortName(node));
  if (node.members) return cutAtFront(hasNamesake ? node.name : shortName(node), LONGEST_LABEL);
  const name = cutAtEnd(node.name, LONGEST_LABEL);
  return hasNamesake && node.hint ? `${cutAtFront(node.hint, LONGEST_LABEL)}/${name}` : name;
}

/** A note is a dot, code a square, and a project a ring of its notes' states. @param {GraphNode} node */
function nodeElement(node, radius, label, point) {
  const side = 1.7 * radius;
  const shape = node.state === "code"
    ? h("rect.shape", { x: -side / 2, y: -side / 2, width: side, height: side, rx: radius / 3 })
    : h("circle.shape", { r: radius });
  const open = () => (location.hash = address("graph", node.place));
  const spoken = [node.name, node.hint && `in ${node.hint}`, node.kind ?? node.state, node.fate].filter(Boolean).join(", ");
  return h(`g.node.${node.state}.${node.members ? "group" : ""}.${node.fate ?? ""}`,
    {
      tabindex: 0, role: "link", "aria-label": spoken,
      onclick: open,
      onkeydown: (event) => event.key === "Enter" && open(),
      onpointerenter: () => point(true), onpointerleave: () => point(false),
      onfocus: () => point(true), onblur: () => point(false),
    },
    h("title", node.fate ? `${node.id} (${node.fate})` : node.id), shape, node.kind === "project" && ring(node, radius),
    node.members && h("text.size", { y: 4 }, number(membersOf(node).length)),
    h("text.name", label));
}

/** Each state is one dash on the outline of a circle, clockwise from the top. @param {GraphNode} project */
function ring(project, radius) {
  const members = membersOf(project);
  const counts = Object.entries(tallyOf(members)).filter(([, count]) => count);
  const middle = 0.84 * radius;
  const around = 2 * Math.PI * middle;
  const gap = counts.length > 1 ? 1 : 0;
  let start = 0;
  return counts.map(([state, count]) => {
    const length = (around * count) / members.length;
    const dash = { "stroke-dasharray": `${Math.max(1, length - gap)} ${around}`, "stroke-dashoffset": -start };
    start += length;
    return h(`circle.slice.${state}`, { r: middle, "stroke-width": 0.26 * radius, transform: "rotate(-90)", ...dash });
  });
}

function pointAt(svg, spot, spots, links) {
  const own = links.filter((link) => link.source === spot || link.target === spot);
  const near = new Set([spot, ...own, ...own.flatMap((link) => [link.source, link.target])]);
  for (const each of [...spots, ...links]) each.element.classList.toggle("near", near.has(each));
  svg.classList.toggle("pointing", Boolean(spot));
}

/**
 * Put each label below or above its node, or hide it. The spots come worst first, so the more telling one stays.
 * @param {Spot[]} spots
 */
function placeLabels(spots, focus) {
  const taken = spots.map(({ at: [x, y], radius }) => [x, y, radius * 0.7, radius * 0.7]);
  const stays = ({ node }) => node === focus || Boolean(node.members && (focus || spots.length <= 30));
  for (const spot of [...spots].sort((a, b) => Number(stays(b)) - Number(stays(a)))) {
    const { at: [left, top], radius, label, element } = spot;
    const boxAt = (offset) => [left, top + offset, label.length * 3.4 + 3, 7];
    const isFree = (box) => !taken.some(([x, y, across, down]) => Math.abs(x - box[0]) < across + box[2] && Math.abs(y - box[1]) < down + box[3]);
    const below = radius + 10;
    const offset = [below, -below].find((each) => isFree(boxAt(each))) ?? (stays(spot) ? below : 0);
    element.lastElementChild?.setAttribute("y", String((offset || below) + 4));
    if (!element.classList.toggle("crowded", !offset)) taken.push(boxAt(offset));
  }
}
