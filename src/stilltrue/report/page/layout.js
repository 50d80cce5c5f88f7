// Place nodes so that tied ones lie close and none overlap. Nothing is random, so a scene always looks the same.

/** @typedef {{source: Disc, target: Disc, isFar: boolean}} Spring */

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/**
 * Set each disc's `x` and `y`. All pairs are compared, which is quick for the few hundred that are drawn.
 * @param {Disc[]} discs @param {Spring[]} springs @param {number} width @param {number} height
 */
export function layOut(discs, springs, width, height) {
  discs.forEach((disc, at) => {
    disc.x = 20 * Math.sqrt(at + 1) * Math.cos(at * GOLDEN_ANGLE);
    disc.y = 20 * Math.sqrt(at + 1) * Math.sin(at * GOLDEN_ANGLE);
  });
  // Neighbours are first drawn together, while nodes can still pass each other. Fewer edges then cross.
  settle(discs, springs, { rounds: 40, repulsion: 2, slack: 0, gravity: 0 });
  settle(discs, springs, { rounds: 220, repulsion: 350, slack: 1, gravity: 0.1 });
  stretch(discs, "x", width, Math.min(100, width / 6));
  stretch(discs, "y", height, 85);
  for (let round = 0; round < 40; round += 1) separate(discs);
}

/**
 * Let the discs move under their forces, which weaken to nothing: all repel, springs pull, and the middle attracts.
 * @param {Disc[]} discs @param {Spring[]} springs
 */
function settle(discs, springs, { rounds, repulsion, slack, gravity }) {
  const bodies = discs.map(({ x, y, radius }) => ({ x, y, radius, dx: 0, dy: 0, springs: 0 }));
  const ties = springs.map(({ source, target, isFar }) =>
    ({ one: bodies[discs.indexOf(source)], other: bodies[discs.indexOf(target)], isFar }));
  for (const { one, other } of ties) {
    one.springs += 1;
    other.springs += 1;
  }
  for (let round = 0; round < rounds; round += 1) {
    const heat = (1 - round / rounds) ** 3;
    for (const tie of ties) pull(tie, slack, heat);
    repel(bodies, repulsion * heat);
    for (const body of bodies) {
      body.dx = 0.6 * (body.dx - body.x * gravity * heat);
      body.dy = 0.6 * (body.dy - body.y * gravity * heat);
      body.x += body.dx;
      body.y += body.dy;
    }
  }
  discs.forEach((disc, at) => Object.assign(disc, { x: bodies[at].x, y: bodies[at].y }));
}

/** Each spring of a node with many is weak, and the end with fewer gives way, so that hubs stay calm. */
function pull({ one, other, isFar }, slack, heat) {
  const x = other.x + other.dx - one.x - one.dx;
  const y = other.y + other.dy - one.y - one.dy;
  const length = Math.sqrt(x * x + y * y) || 1;
  const rest = slack * ((isFar ? 180 : 60) + one.radius + other.radius);
  const stiffness = (isFar && slack ? 0.1 : 0.9) / Math.min(one.springs, other.springs);
  const force = (heat * stiffness * (length - rest)) / length / (one.springs + other.springs);
  one.dx += x * force * other.springs;
  one.dy += y * force * other.springs;
  other.dx -= x * force * one.springs;
  other.dy -= y * force * one.springs;
}

function repel(bodies, strength) {
  eachPair(bodies, (one, other) => {
    const x = other.x - one.x;
    const y = other.y - one.y;
    const force = strength / Math.max(x * x + y * y, 4);
    one.dx -= x * force;
    one.dy -= y * force;
    other.dx += x * force;
    other.dy += y * force;
  });
}

/** Fill the stage along one axis. @param {Disc[]} discs @param {"x" | "y"} axis */
function stretch(discs, axis, size, margin) {
  const places = discs.map((disc) => disc[axis]);
  const [least, most] = [Math.min(...places), Math.max(...places)];
  const factor = Math.min(2.5, (size - 2 * margin) / (most - least || 1));
  for (const disc of discs) disc[axis] = size / 2 + (disc[axis] - (least + most) / 2) * factor;
}

/** Push overlapping discs apart. The smaller one moves further. @param {Disc[]} discs */
function separate(discs) {
  eachPair(discs, (one, other) => {
    const x = other.x - one.x || 0.01;
    const y = other.y - one.y;
    const distance = Math.sqrt(x * x + y * y);
    const overlap = one.radius + one.padding + other.radius + other.padding - distance;
    if (overlap <= 0) return;
    const push = overlap / distance / (one.radius + other.radius);
    one.x -= x * push * other.radius;
    one.y -= y * push * other.radius;
    other.x += x * push * one.radius;
    other.y += y * push * one.radius;
  });
}

function eachPair(items, visit) {
  for (let first = 0; first < items.length; first += 1) {
    for (let second = first + 1; second < items.length; second += 1) visit(items[first], items[second]);
  }
}
