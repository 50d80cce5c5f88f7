// The graph as data: its nodes, its filters and its search. Nothing here draws.

import { HEALTH, once, readData } from "./data.js";
import { folded, matcher, projectName } from "./words.js";

export const RANKS = [...HEALTH, "code", "record"];

/** Notes belong to a project and code to a repo. Those groups are nodes too, which stand for their members. */
export const network = once(() => {
  const data = readData("network");
  /** @type {Map<string, GraphNode>} */
  const groups = new Map();
  /** @returns {GraphNode} */
  function member(kind, groupName, fields) {
    const [key, name] = [`${kind}:${groupName}`, projectName(groupName)];
    const state = kind === "repo" ? "code" : "";
    /** @type {GraphNode} */
    const group = groups.get(key) ?? { id: name, name, kind, state, place: { [kind]: groupName }, members: [], ties: [], folders: [] };
    const node = { ...fields, group, place: { node: fields.id }, ties: [] };
    groups.set(key, group);
    group.members?.push(node);
    return node;
  }
  const nodes = [
    ...data.notes.map(([id, title, project, state, type, status]) => {
      const folders = id.split("/");
      const file = folders.pop() ?? "";
      return member("project", project, { id, name: title || file.slice(0, -".md".length), folders, state, type, status });
    }),
    ...data.code.map(([repo, path, symbol, fate]) => {
      const name = symbol || fileName(path);
      const parts = [repo, ...path.split("/").filter(Boolean)];
      const folders = symbol ? parts : parts.slice(0, -name.split("/").length);
      return member("repo", repo, { id: `${repo}:${path}${symbol ? `::${symbol}` : ""}`, name, folders, state: "code", fate });
    }),
  ];
  tellNamesakesApart(nodes);
  for (const [relation, ends] of Object.entries(data.edges)) {
    for (let at = 0; at < ends.length; at += 2) {
      const [source, target] = [nodes[ends[at]], nodes[ends[at + 1]]];
      source.ties.push({ relation, other: target, outgoing: true });
      target.ties.push({ relation, other: source, outgoing: false });
    }
  }
  return { nodes, groups, relations: Object.keys(data.edges).sort(), byId: new Map(nodes.map((node) => [node.id, node])) };
});

/** A file's name, with its folder if every folder has a file of that name. @param {string} path */
function fileName(path) {
  return path.match(/[^/]+\/(?:src\/)?(?:index|mod|lib|main|__init__)\.\w+$/)?.[0] ?? path.replace(/\/$/, "").replace(/.*\//, "");
}

/** Give nodes of one name a `hint`: as few of their last folders as tell them apart. @param {GraphNode[]} nodes */
function tellNamesakesApart(nodes) {
  const byName = new Map();
  for (const node of nodes) {
    const name = folded(node.name);
    if (!byName.has(name)) byName.set(name, []);
    byName.get(name).push(node);
  }
  for (const namesakes of [...byName.values()].filter((each) => each.length > 1)) {
    const hints = (depth) => namesakes.map((node) => node.folders.slice(-depth).join("/"));
    const different = new Set(hints(Infinity)).size;
    let depth = 1;
    while (new Set(hints(depth)).size < different) depth += 1;
    hints(depth).forEach((hint, at) => (namesakes[at].hint = hint));
  }
}

// What the reader has switched off. It outlasts a move from node to node.
export const hidden = { states: new Set(), relations: new Set() };

const isVisible = (node) => !hidden.states.has(node.state);
/** @param {GraphNode} node */
export const tiesOf = (node) => node.ties.filter((tie) => !hidden.relations.has(tie.relation) && isVisible(tie.other));
/** @param {GraphNode} group */
export const membersOf = (group) => group.members?.filter(isVisible) ?? [];
const neighboursOf = (nodes) => [...new Set(nodes.flatMap((node) => tiesOf(node).map((tie) => tie.other)))];
// Code that is gone or renamed comes before other code.
const rankOf = (node) => RANKS.indexOf(node.state) - (node.fate ? 0.5 : 0);
/** @param {GraphNode[]} nodes */
export const worstFirst = (nodes) =>
  nodes.sort((a, b) => rankOf(a) - rankOf(b) || b.ties.length - a.ties.length);

/** @param {GraphNode[]} nodes */
export function tallyOf(nodes) {
  const tally = Object.fromEntries(RANKS.map((state) => [state, 0]));
  for (const node of nodes) tally[node.state] += 1;
  return tally;
}

/** The node or group that an address names, if any. @param {Record<string, string>} chosen */
export function focusOf({ node, project, repo }) {
  const { byId, groups } = network();
  return byId.get(node) ?? groups.get(`project:${project}`) ?? groups.get(`repo:${repo}`);
}

/** @param {string} query @param {GraphNode} [group] */
export function searchNetwork(query, group) {
  const matches = matcher(query);
  const found = (group?.members ?? network().nodes)
    .filter((node) => isVisible(node) && matches((node.words ??= folded(`${node.name} ${node.id}`))));
  const named = new Set(worstFirst(found).filter((node) => matches(folded(node.name))));
  return [...new Set([...[...named].filter((node) => folded(node.name) === folded(query)), ...named, ...found])];
}

/** What lies in a focus: with none the groups, in a group its members, and around a node its neighbours. @param {GraphNode} [focus] */
export function contentsOf(focus) {
  if (focus) return worstFirst(focus.members ? membersOf(focus) : neighboursOf([focus]));
  const sized = [...network().groups.values()].map((group) => ({ group, size: membersOf(group).length }));
  return sized.filter(({ size }) => size).sort((a, b) => b.size - a.size).map(({ group }) => group);
}
