// Show the view that the address names.

const VIEWS = new Map([["overview", overviewView], ["queue", queueView], ["graph", graphView]]);
const main = document.getElementById("view");

function named() {
  const [name, query] = location.hash.slice(1).split("?");
  return [VIEWS.has(name) ? name : "overview", Object.fromEntries(new URLSearchParams(query))];
}

function show() {
  const [name, chosen] = named();
  for (const link of document.querySelectorAll(".masthead nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  fill(main, VIEWS.get(name)(chosen));
}

addEventListener("hashchange", () => {
  const [before, control] = [main.dataset.view, document.activeElement.closest("select")?.ariaLabel];
  show();
  if (before !== (main.dataset.view = named()[0])) scrollTo(0, 0);
  // What had the focus is gone, so the keyboard goes on from what took its place.
  const successor = control ? main.querySelector(`select[aria-label="${control}"]`) : main.querySelector(".details h2");
  if (document.activeElement === document.body) (successor ?? main).focus({ preventScroll: true });
});

addEventListener("keydown", (event) => {
  const search = main.querySelector("input");
  if (event.key === "/" && search && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});

document.getElementById("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});

document.getElementById("waiting").textContent = waiting ? number(waiting) : "";
// The other views need the data and the library that follow this script.
if ((main.dataset.view = named()[0]) === "overview") show();
else addEventListener("DOMContentLoaded", show);
