// The editor's corpus as the page knows it, and how its texts are cited.

import { h } from "./dom.js";

/** Results that rest on the corpus are asked for again when this has moved on. */
export const corpus = { changes: 0 };

/** A citation for the record of a decision. A project file goes to colleagues, so it names no path on this computer. */
export const recorded = (citations = []) => citations.map(({ source: { file, ...source }, ...rest }) => ({ ...rest, source }));

export const described = ({ date, origin }) => [origin, date].filter(Boolean).join(", ");

export const cited = (source, place) => [h("cite", { title: source.file }, source.name), `, ${place}`, described(source) && h("span.hint", ` (${described(source)})`)];

/** How much of a citation's wording is only its editor's. */
export function restoration({ restored, wording }) {
  const surviving = wording.replace(/^[^[]*\]|\[[^\]]*\]?/g, "");
  return restored && (surviving !== wording && /\p{L}/u.test(surviving) ? "partly restored" : "only restored");
}

/** How many parallels have a reading, and whether any of them is a witness. */
export function support(citations = []) {
  const exact = citations.filter((each) => each.exact);
  const counted = exact.length ? exact : citations;
  const noun = `${exact.length ? "" : "near "}parallel${counted.length > 1 ? "s" : ""}`;
  const states = counted.map(restoration);
  const state = states.every(Boolean) ? `, ${states.includes("partly restored") ? "partly" : "only"} restored` : "";
  return counted.length > 0 && `${counted.length} ${noun}${state}`;
}

export function citationList(citations = [], language) {
  const item = ({ source, place, before, wording, after, restored, exact }) =>
    h(
      "li",
      h("p", cited(source, place), restored && h("i.doubted", ` ${restoration({ restored, wording })} by its editor`), !exact && h("i.remarks", " with a variant")),
      h("p.script", { lang: language }, before, h("mark", wording), after),
    );
  return citations.length > 0 && h("ul.citations", { "aria-label": "Parallels" }, citations.map(item));
}
