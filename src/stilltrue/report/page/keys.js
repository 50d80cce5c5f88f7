// The keys of a search: `/` goes to it, and the up and down arrows go through its results.

const STEPS = { ArrowDown: 1, ArrowUp: -1 };

/** @param {KeyboardEvent} event */
export function onSearchKey(event) {
  const search = document.querySelector("input");
  if (!search || event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  } else if (STEPS[event.key]) {
    const focused = /** @type {HTMLElement} */ (event.target);
    if (focused !== search && !focused.matches(".result")) return;
    event.preventDefault();
    const stops = () => [search, .../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".result"))];
    const next = stops().indexOf(focused) + STEPS[event.key];
    if (next === stops().length) {
      const more = [...document.querySelectorAll("button")].findLast((button) => button.matches(".more"));
      if (more && !more.hidden) more.click();
    }
    stops()[next]?.focus();
  }
}
