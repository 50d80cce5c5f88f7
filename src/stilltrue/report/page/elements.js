// What every view builds with. A string always becomes a text node, never markup.

import { summary } from "./data.js";
import { number } from "./words.js";

const SVG_TAGS = ["svg", "g", "path", "rect", "line", "circle", "text", "title"];

/**
 * `h("a.button", {href}, "Open")`. The attributes are optional, and children that are false are left out.
 * @param {string} selector
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const namespace = SVG_TAGS.includes(tag) ? "http://www.w3.org/2000/svg" : "http://www.w3.org/1999/xhtml";
  const element = /** @type {HTMLElement} */ (document.createElementNS(namespace, tag));
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(rest[0]?.constructor === Object ? rest.shift() : {})) {
    if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, rest);
}

/** @param {HTMLElement} element */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** A path on one line, which loses its front where there is no room. @param {string} text */
export const pathLine = (text) => h("span.cut.front", { title: text }, h("bdi", text));

/** @param {string} path */
export function obsidianLink(path) {
  const [vault, file] = [summary.vault, path].map((name) => encodeURIComponent(name.normalize("NFC")));
  return h("a.button", { href: `obsidian://open?vault=${vault}&file=${file}` }, "Open in Obsidian");
}

/**
 * @param {string} label
 * @param {string[][]} options pairs of a value and its name
 * @param {string | undefined} value
 * @param {(value: string) => void} choose
 */
export function choice(label, options, value, choose) {
  const select = /** @type {HTMLSelectElement} */ (h("select", { "aria-label": label },
    options.map(([each, name]) => h("option", { value: each }, name))));
  select.addEventListener("change", () => choose(select.value));
  select.value = value ?? "";
  return select;
}

/** @param {string} label @param {string | undefined} value @param {(query: string) => void} search */
export function searchBox(label, value, search) {
  return h("input", { type: "search", value, "aria-label": label, placeholder: label, "aria-keyshortcuts": "/",
    oninput: (event) => search(event.target.value.trim()) });
}

/**
 * Put `size` items into `parent`, and return a button that adds as many again.
 * @template Item
 * @param {HTMLElement} parent @param {Item[]} items @param {number} size @param {(item: Item) => HTMLElement} draw
 */
export function paged(parent, items, size, draw) {
  let shown = 0;
  const button = h("button.button.more", { type: "button" });
  function more() {
    const added = items.slice(shown, shown + size).map(draw);
    button.dataset.clicks = String(shown / size);
    shown += size;
    parent.append(...added);
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${number(items.length - shown)} left)`;
    return added[0];
  }
  button.addEventListener("click", (event) => {
    const first = more();
    if (event.isTrusted) first.querySelector("a")?.focus(); // and not when a position is restored
  });
  more();
  return button;
}
