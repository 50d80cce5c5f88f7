// The part of the graph that is in view.

import { contentsOf, membersOf, tiesOf } from "./network.js";

export const NODES_SHOWN = 60;

/** The nodes and edges to draw, of at most `limit` contents. A far edge is not the focus's own, and is faint. @returns {Scene} */
export function sceneOf(focus, limit) {
  const contents = contentsOf(focus);
  let nodes = contents.slice(0, limit);
  if (focus?.members) {
    nodes = [...nodes, ...surroundings(nodes, focus)];
  } else if (focus) {
    nodes = [focus, ...nodes];
  }
  const edges = edgesAmong(nodes, !focus).map((edge) => {
    const ends = [nodes[edge.source], nodes[edge.target]];
    const isOwn = ends.some((node) => node === focus || node.group === focus) && !ends.some((node) => node.members);
    return { ...edge, isFar: Boolean(focus) && !isOwn };
  });
  return { nodes, edges, shown: Math.min(limit, contents.length), of: contents.length };
}

/** What a group's members touch elsewhere: the most shared code, and notes, as their projects if they are many. @param {GraphNode[]} members */
function surroundings(members, group) {
  const outside = members.flatMap(tiesOf).map((tie) => tie.other).filter((node) => node.group !== group);
  const code = commonestFirst(outside.filter((node) => node.state === "code"));
  const notes = outside.filter((node) => node.state !== "code");
  const few = new Set(notes).size <= NODES_SHOWN / 3;
  return [...code.slice(0, NODES_SHOWN / 2), ...(few ? new Set(notes) : commonestFirst(notes.map((node) => node.group)).slice(0, 8))];
}

function commonestFirst(nodes) {
  const counts = new Map();
  for (const node of nodes) counts.set(node, (counts.get(node) ?? 0) + 1);
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
}

/** One edge for each pair, weighed by its ties. Two groups are joined only in the view of all groups. @param {GraphNode[]} nodes */
function edgesAmong(nodes, ofGroups) {
  const places = new Map(nodes.map((node, at) => [node, at]));
  const edges = new Map();
  nodes.forEach((node, source) => {
    for (const member of node.members ? (ofGroups ? membersOf(node) : []) : [node]) {
      for (const { other } of tiesOf(member)) {
        const target = places.get(other) ?? (other.group && places.get(other.group));
        if (target === undefined || target === source) continue;
        const key = Math.min(source, target) * nodes.length + Math.max(source, target);
        if (!edges.has(key)) edges.set(key, { source, target, ties: 0 });
        if (edges.get(key).source === source) edges.get(key).ties += 1;
      }
    }
  });
  return ofGroups ? strongest([...edges.values()], nodes.length) : [...edges.values()];
}

/** Among many groups nearly all are tied, so each keeps its three strongest edges. */
function strongest(edges, count) {
  const seen = Array(count).fill(0);
  return edges.sort((a, b) => b.ties - a.ties).filter((edge) => Math.min(++seen[edge.source], ++seen[edge.target]) <= 3);
}
