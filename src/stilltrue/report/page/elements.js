// What every view builds with. A string always becomes a text node, never markup.

const STATES = {
  stale: "Marked for review",
  doubted: "Not marked, though the code has moved on",
  sound: "Watched, with nothing against it",
  unchecked: "Cannot be fully judged where this page was written",
  unwatched: "Tied to no code",
  record: "About a moment, so its prose is not checked",
};
const HEALTH = Object.keys(STATES).filter((state) => state !== "record");

const readData = (name) => JSON.parse(document.getElementById(`${name}-data`).textContent);
const summary = readData("summary");

const NUMBERS = new Intl.NumberFormat("en");
const DAYS = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

const number = (value) => NUMBERS.format(value);
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const spaced = (word) => word.replaceAll("_", " ");
const total = (values) => values.reduce((sum, value) => sum + value, 0);
const folded = (text) => text.normalize("NFC").toLowerCase();
const projectName = (name) => (name === "/" ? "Top folder" : name);
const dayName = (day) => (Number.isNaN(Date.parse(day)) ? day : DAYS.format(new Date(day)));

function once(make) {
  let made;
  return () => (made ??= make());
}

/** A test for texts that hold every word of the query. */
function matcher(query) {
  const words = folded(query).split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}

/** `h("a.button", {href}, "Open")`. The attributes are optional, and children that are false are left out. */
function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = ["svg", "g", "path", "rect", "line", "circle", "text", "title"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(rest[0]?.constructor === Object ? rest.shift() : {})) {
    if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, rest);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** The address of a view. All that is worth going back to is in it. */
function address(view, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
  return `#${view}${query && "?"}${query}`;
}

function obsidianLink(path) {
  const [vault, file] = [summary.vault, path].map((name) => encodeURIComponent(name.normalize("NFC")));
  return h("a.button", { href: `obsidian://open?vault=${vault}&file=${file}` }, "Open in Obsidian");
}

/** `options` are pairs of a value and its name. */
function choice(label, options, value, choose) {
  const select = h("select", { "aria-label": label, onchange: () => choose(select.value) },
    options.map(([each, name]) => h("option", { value: each }, name)));
  select.value = value ?? "";
  return select;
}

function searchBox(label, search) {
  return h("input", { type: "search", "aria-label": label, placeholder: label, "aria-keyshortcuts": "/",
    oninput: (event) => search(event.target.value.trim()) });
}

/** Put `size` items into `parent`, and return a button that adds as many again. */
function paged(parent, items, size, draw) {
  let shown = 0;
  const button = h("button.button.more", { type: "button", onclick: () => more().querySelector("a").focus() });
  function more() {
    const added = items.slice(shown, (shown += size)).map(draw);
    parent.append(...added);
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${number(items.length - shown)} left)`;
    return added[0];
  }
  more();
  return button;
}
