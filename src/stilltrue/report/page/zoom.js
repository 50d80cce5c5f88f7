// Move and scale the drawing by drag, wheel, pinch and double click.

const [LEAST_SCALE, MOST_SCALE] = [0.5, 12];
const CLICK_REACH = 4; // a pointer that moves further is dragging

/** @typedef {{x: number, y: number, scale: number}} Viewpoint */

/**
 * Listen to the gestures on `svg`, and return the same moves for buttons and keys.
 * @param {HTMLElement} svg @param {(viewpoint: Viewpoint) => void} moved
 */
export function zoomable(svg, moved) {
  const viewpoint = { x: 0, y: 0, scale: 1 };
  /** @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();

  function pan(x, y) {
    viewpoint.x += x;
    viewpoint.y += y;
    moved(viewpoint);
  }
  /** The point `around` stays where it is. */
  function by(factor, around = { x: svg.clientWidth / 2, y: svg.clientHeight / 2 }) {
    const scale = Math.max(LEAST_SCALE, Math.min(MOST_SCALE, viewpoint.scale * factor));
    const growth = scale / viewpoint.scale - 1;
    viewpoint.scale = scale;
    pan((viewpoint.x - around.x) * growth, (viewpoint.y - around.y) * growth);
  }
  /** @param {MouseEvent} event */
  function pointOf(event) {
    const { left, top } = svg.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  svg.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) pointers.clear();
    if (event.button === 0) pointers.set(event.pointerId, pointOf(event));
  });
  svg.addEventListener("pointermove", (event) => {
    const [before, now] = [pointers.get(event.pointerId), pointOf(event)];
    if (!before || !event.buttons) return;
    if (!svg.hasPointerCapture(event.pointerId) && distance(before, now) <= CLICK_REACH) return;
    svg.setPointerCapture(event.pointerId); // the click that ends a drag then reaches no node
    pointers.set(event.pointerId, now);
    const otherFinger = [...pointers.values()].find((point) => point !== now);
    if (otherFinger) by(distance(now, otherFinger) / (distance(before, otherFinger) || 1), otherFinger);
    else pan(now.x - before.x, now.y - before.y);
  });
  svg.addEventListener("pointerup", (event) => pointers.delete(event.pointerId));
  svg.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  svg.addEventListener("dblclick", (event) => by(event.shiftKey ? 0.5 : 2, pointOf(event)));
  svg.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 25);
    // A pinch on a trackpad comes as small steps of the wheel with Ctrl held.
    by(Math.exp(-pixels / (event.ctrlKey ? 80 : 700)), pointOf(event));
  }, { passive: false });

  return { pan, by, fit: () => moved(Object.assign(viewpoint, { x: 0, y: 0, scale: 1 })) };
}

const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
