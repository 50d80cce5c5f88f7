// Numbers, dates and names as the page writes them, and text as a search compares it.

const NUMBERS = new Intl.NumberFormat("en");
const DAYS = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
// Unicode does not take these apart into a letter and an accent.
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };

/** @param {number} value */
export const number = (value) => NUMBERS.format(value);
/** @param {number} value @param {string} noun */
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
/** @param {string} word */
export const spaced = (word) => word.replaceAll("_", " ");
/** @param {string} name */
export const projectName = (name) => (name === "/" ? "Top folder" : name);
/** A project's name, short enough for a closed menu. @param {string} name */
export const projectOption = (name) => cutAtFront(projectName(name), 22);
/** @param {string} day */
export const dayName = (day) => (Number.isNaN(Date.parse(day)) ? day : DAYS.format(new Date(day)));

/** @param {string} text @param {number} most */
export function cutAtEnd(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

/** Shorten a path, whose end says most. @param {string} text @param {number} most */
export function cutAtFront(text, most) {
  const letters = [...text];
  return letters.length > most ? `…${letters.slice(1 - most).join("")}` : text;
}

/** Put a text in lower case, and take its accents off. @param {string} text */
export function folded(text) {
  const bare = text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  return bare.replace(/[øłđıßæœ]/g, (letter) => PLAIN_LETTERS[letter]).normalize("NFC");
}

/** Make a test for folded texts that hold every word of the query. @param {string} query */
export function matcher(query) {
  const words = folded(query).split(/\s+/);
  return (/** @type {string} */ text) => words.every((word) => text.includes(word));
}
