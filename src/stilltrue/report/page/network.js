// The graph as data, and the part of it that is in view. Nothing here draws.

const NODES_SHOWN = 60;
const RANKS = [...HEALTH, "code", "record"];

/** Notes belong to a project and code to a repo. Those groups are nodes too, which stand for their members. */
const network = once(() => {
  const data = readData("network");
  const groups = new Map();
  function member(kind, groupName, node) {
    const key = `${kind}:${groupName}`;
    if (!groups.has(key)) {
      const state = kind === "repo" ? "code" : "";
      groups.set(key, { kind, state, name: projectName(groupName), place: { [kind]: groupName }, members: [] });
    }
    Object.assign(node, { group: groups.get(key), place: { node: node.id }, ties: [] });
    node.group.members.push(node);
    return node;
  }
  const lastPart = (path) => path.replace(/\/$/, "").split("/").at(-1);
  // Every folder has one of these, so the name alone says nothing.
  const fileName = (path) => path.match(/[^/]+\/(?:src\/)?(?:index|mod|lib|main|__init__)\.\w+$/)?.[0] ?? lastPart(path);
  const nodes = [
    ...data.notes.map(([id, title, project, state, type, status]) =>
      member("project", project, { id, name: title || lastPart(id).slice(0, -".md".length), state, type, status })),
    ...data.code.map(([repo, path, symbol]) =>
      member("repo", repo, { id: `${repo}:${path}${symbol ? `::${symbol}` : ""}`, name: symbol || fileName(path), state: "code" })),
  ];
  for (const [relation, ends] of Object.entries(data.edges)) {
    for (let at = 0; at < ends.length; at += 2) {
      const [source, target] = [nodes[ends[at]], nodes[ends[at + 1]]];
      source.ties.push({ relation, other: target, outgoing: true });
      target.ties.push({ relation, other: source, outgoing: false });
    }
  }
  return { nodes, groups, relations: Object.keys(data.edges).sort(), byId: new Map(nodes.map((node) => [node.id, node])) };
});

// What the reader has switched off. It outlasts a move from node to node.
const hidden = { states: new Set(), relations: new Set() };

const isVisible = (node) => !hidden.states.has(node.state);
const tiesOf = (node) => node.ties.filter((tie) => !hidden.relations.has(tie.relation) && isVisible(tie.other));
const membersOf = (group) => group.members.filter(isVisible);
const neighboursOf = (nodes) => [...new Set(nodes.flatMap((node) => tiesOf(node).map((tie) => tie.other)))];
const worstFirst = (nodes) =>
  nodes.sort((a, b) => RANKS.indexOf(a.state) - RANKS.indexOf(b.state) || b.ties.length - a.ties.length);

function tallyOf(nodes) {
  const tally = Object.fromEntries(RANKS.map((state) => [state, 0]));
  for (const node of nodes) tally[node.state] += 1;
  return tally;
}

/** The node or group that an address names, if any. */
function focusOf({ node, project, repo }) {
  const { byId, groups } = network();
  return byId.get(node) ?? groups.get(`project:${project}`) ?? groups.get(`repo:${repo}`);
}

function searchNetwork(query, group) {
  const matches = matcher(query);
  const found = (group?.members ?? network().nodes)
    .filter((node) => isVisible(node) && matches((node.words ??= folded(`${node.name} ${node.id}`))));
  const named = new Set(worstFirst(found).filter((node) => matches(folded(node.name))));
  return [...new Set([...[...named].filter((node) => folded(node.name) === folded(query)), ...named, ...found])];
}

/** What lies in a focus: with none the groups, in a group its members, and around a node its neighbours. */
function contentsOf(focus) {
  if (focus) return worstFirst(focus.members ? membersOf(focus) : neighboursOf([focus]));
  const sized = [...network().groups.values()].map((group) => [group, membersOf(group).length]);
  return sized.filter(([, size]) => size).sort((a, b) => b[1] - a[1]).map(([group]) => group);
}

/** The nodes and edges to draw, of at most `limit` contents. A far edge is not the focus's own, and is faint. */
function sceneOf(focus, limit) {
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

/** What a group's members touch elsewhere: the most shared code, and notes, as their projects if they are many. */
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

/** One edge for each pair, weighed by its ties. Two groups are joined only in the view of all groups. */
function edgesAmong(nodes, ofGroups) {
  const places = new Map(nodes.map((node, at) => [node, at]));
  const edges = new Map();
  nodes.forEach((node, source) => {
    for (const member of node.members ? (ofGroups ? membersOf(node) : []) : [node]) {
      for (const { other } of tiesOf(member)) {
        const target = places.get(other) ?? places.get(other.group);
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
