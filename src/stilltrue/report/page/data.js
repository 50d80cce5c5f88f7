// The data in the page, and the states that a note can be in.

export const STATES = {
  stale: "Marked for review",
  doubted: "Not marked, though the code has moved on",
  sound: "Watched, with nothing against it",
  unchecked: "Cannot be fully judged where this page was written",
  unwatched: "Tied to no code",
  record: "About a moment, so its prose is not checked",
};
export const HEALTH = Object.keys(STATES).filter((state) => state !== "record");

/** @type {<Name extends keyof PageData>(name: Name) => PageData[Name]} */
export const readData = (name) => JSON.parse(document.getElementById(`${name}-data`)?.textContent ?? "");

export const summary = readData("summary");
export const waiting = summary.stale + summary.doubted;

/**
 * Put off `make` until its result is first needed, and keep that result.
 * @type {<Made>(make: () => Made) => () => Made}
 */
export const once = (make) => {
  let made;
  return () => (made ??= make());
};
