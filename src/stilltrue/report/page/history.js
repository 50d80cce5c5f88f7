// The address of a view, and how far the reader had got in it, so that Back and reload lose neither.

/** The address of a view. All that is worth going back to is in it. @param {string} view */
export function address(view, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
  return `#${view}${query && "?"}${query}`;
}

/** Change the address of the view that is shown, without a new step for Back. @param {string} view */
export function replaceAddress(view, parameters) {
  history.replaceState(history.state, "", address(view, parameters));
}

/** Name this step of the browser's history. Two steps with one address each have their own position. */
export function currentStep() {
  if (!history.state) history.replaceState(`stilltrue ${Math.random()}`, "");
  return String(history.state);
}

const moreButtons = () => [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("button.more"))];
const folds = () => [...document.querySelectorAll("details")];
const panel = () => document.querySelector(".details");

/** @param {string} step */
export function savePosition(step) {
  const position = {
    clicks: moreButtons().map((button) => Number(button.dataset.clicks ?? 0)),
    open: folds().map((fold) => fold.open),
    page: scrollY,
    panel: panel()?.scrollTop ?? 0,
  };
  withStorage((storage) => storage.setItem(step, JSON.stringify(position)));
}

/** Unfold and scroll the view as it was left. Returns whether it had been seen. @param {string} step */
export function restorePosition(step) {
  const saved = withStorage((storage) => storage.getItem(step));
  if (!saved) return false;
  const position = JSON.parse(saved);
  moreButtons().forEach((button, at) => {
    for (let click = 0; click < position.clicks[at]; click += 1) button.click();
  });
  folds().forEach((fold, at) => (fold.open = Boolean(position.open[at])));
  panel()?.scrollTo(0, position.panel);
  scrollTo(0, position.page);
  return true;
}

/** A browser that blocks site data throws here. The page then works, and forgets positions. */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
