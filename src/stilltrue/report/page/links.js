// The broken links, under the notes that hold them.

import { readData, summary } from "./data.js";
import { fill, h, obsidianLink, paged, searchBox } from "./elements.js";
import { replaceAddress } from "./history.js";
import { counted, folded, matcher } from "./words.js";

/** @param {Record<string, string>} chosen */
export function linksView(chosen) {
  const links = readData("links");
  const [list, count] = [h("div"), h("p.muted", { role: "status" })];
  function update(query = "") {
    const matches = matcher(query);
    /** @type {Map<string, BrokenLink[]>} */
    const bySource = new Map();
    for (const each of links.filter(({ source, link }) => matches(folded(`${source} ${link}`)))) {
      if (!bySource.has(each.source)) bySource.set(each.source, []);
      bySource.get(each.source)?.push(each);
    }
    const cards = h("div");
    const none = links.length ? "No link matches." : "No link is broken.";
    fill(list, cards, paged(cards, [...bySource], 40, sourceCard), !bySource.size && h("p.empty", none));
    const found = query ? "Found" : `Links to ${counted(summary.broken_links, "missing target")},`;
    fill(count, `${found} in ${counted(bySource.size, "note")}. `, h("code", "stilltrue hygiene"), " says more about each.");
  }
  update(chosen.q);
  const search = searchBox("Search the broken links", chosen.q, (q) => {
    replaceAddress("links", { q });
    update(q);
  });
  return [h("div.heading", h("h1", "Broken links"), count), h("div.toolbar", search), list];
}

/** @param {[string, BrokenLink[]]} note */
function sourceCard([source, links]) {
  return h("article.card.entry.stale.result", { tabindex: -1 },
    h("header", h("div", h("h2", source)), obsidianLink(source)),
    links.map((each) => h("p", h("code", each.link), " ",
      h("span.tag", each.is_fragment ? "no such heading or block" : "no such file"),
      each.likely_target && h("span.muted", ` Perhaps ${each.likely_target}`))));
}
