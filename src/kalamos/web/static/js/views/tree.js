// A sentence's dependencies above its words, and its entities below. Each word has two columns of a grid, so that an
// arc can run from the middle of one word to the middle of another.

import { h } from "../dom.js";
import { clusters, probability } from "../words.js";

/** Gives each span the lowest level above all the shorter ones that it overlaps. */
function stacked(spans, overlap) {
  const placed = [];
  for (const span of spans.toSorted((one, other) => one.last - one.first - (other.last - other.first))) {
    placed.push({ ...span, level: 1 + Math.max(0, ...placed.filter((each) => overlap(each, span)).map((each) => each.level)) });
  }
  return placed;
}

const at = (column, row) => ({ "grid-column": column, "grid-row": row });

const halves = (word) => `repeat(2, ${Math.max(1.45, 0.3 + 0.37 * clusters(word.norm ?? word.original).length)}rem)`;

export function tree({ words, entities, multiwords }, number, current, choose) {
  const links = words.flatMap((word, place) =>
    word.head && word.head <= words.length && word.relation !== "punct" ? [{ word, first: Math.min(place, word.head - 1), last: Math.max(place, word.head - 1), leftward: place < word.head }] : [],
  );
  const arcs = stacked(links, (one, other) => one.first < other.last && other.first < one.last);
  const base = 2 + Math.max(0, ...arcs.map((each) => each.level));
  const arc = ({ word, first, last, level, leftward }) =>
    h("div.arc", { class: [leftward ? "leftward" : "rightward", word === current && "current"], style: at(`${2 * first + 2} / ${2 * last + 2}`, `${base - level} / ${base}`) }, h("span", word.relation));
  const root = (word, place) => word.head === 0 && h("div.root", { style: at(2 * place + 2, `1 / ${base}`) }, h("span", "root"));
  const cell = (word, place) => h("div.node.script", { class: word === current && "current", style: at(`${2 * place + 1} / span 2`, base), onclick: () => choose(word) }, word.norm ?? word.original);
  const spans = stacked([...entities, ...multiwords], (one, other) => one.first <= other.last && other.first <= one.last);
  const span = ({ first, last, level, type, identity, confidence }) =>
    h(
      "div.span",
      { class: type ? "entity" : "multiword", style: at(`${2 * first + 1} / ${2 * last + 3}`, base + level), title: type && `${type}, with a confidence of ${probability(confidence)}` },
      type ?? "phrase",
      identity && h("i", identity),
    );
  return h(
    "div.drawing",
    { tabindex: 0, role: "group", "aria-label": `Tree and entities of sentence ${number}` },
    h("div.tree", { style: { "--columns": words.map(halves).join(" "), "--levels": base - 1 } }, arcs.map(arc), words.map(root), words.map(cell), spans.map(span)),
  );
}
