// How a fill sits in its line: the letters as the scribe wrote them, between the lines above and below.

import { h } from "../dom.js";
import { clusters, isLetter } from "../words.js";

const WIDEST = 64;
const [LOST, UNKNOWN] = ["\ue000", "\ue001"];
// Neither an expansion nor what the scribe left out takes any room, and nor does a Latin word.
const UNWRITTEN = /\([^()]*\)|⟨[^⟩]*⟩|<[^>]*>|[A-Za-z]/g;

const cells = (text, kind) =>
  clusters(text.replace(UNWRITTEN, ""))
    .filter((each) => isLetter(each) || each === LOST || each === UNKNOWN)
    .map((each) => ({ kind, letter: each === LOST ? "·" : each === UNKNOWN ? "…" : each.normalize("NFD")[0].toLowerCase().replace("ς", "σ") }));

function lettersOf(view, row, fill) {
  const marks = view.holes.filter((hole) => hole.start >= row.start && hole.start <= row.end).map((hole) => {
    const { length, fill: accepted } = view.work(hole);
    const [own, { kind, least, most, estimate }] = [hole === view.hole ? fill : accepted, length ?? hole.extent];
    const size = kind === "range" ? Math.round((least + most) / 2) : (estimate ?? least);
    const open = kind === "unknown" ? UNKNOWN : LOST.repeat(Math.min(size, 200));
    const text = own ? (own.rest === "before" ? UNKNOWN : "") + own.text + (own.rest === "after" ? UNKNOWN : "") : open;
    const vague = !own && kind !== "exact";
    return { ...hole, draw: () => cells(text, hole === view.hole ? "here" : vague ? "vague" : "lost") };
  });
  return view.edition.line(row, marks).flatMap((part) => (typeof part === "string" ? cells(part) : part));
}

export function inTheLine(view, fill) {
  const { rows } = view.edition;
  const at = rows.findLastIndex((row) => row.start <= view.hole.start);
  const lines = rows.slice(Math.max(0, at - 1), at + 2).filter((row) => row.kind === "text").map((row) => [row, lettersOf(view, row, fill)]);
  const widest = Math.max(...lines.map(([, letters]) => letters.length));
  const line = ([row, letters]) => {
    const about = letters.some((each) => each.letter === "…") ? "?" : letters.some((each) => each.kind === "vague") ? "c. " : "";
    const size = about === "?" ? `${letters.filter((each) => each.letter !== "…").length}+` : about + letters.length;
    const drawn = widest <= WIDEST ? letters.map((each) => h("span", { class: each.kind }, each.letter)) : h("span.ruler", { style: { "--share": letters.length / widest } });
    return h("tr", { class: row === rows[at] && "own" }, h("th", { scope: "row" }, row.label), h("td.cells.script", h("div", { "aria-hidden": "true" }, drawn)), h("td", size));
  };
  return h("table.fit", { "aria-label": "Letters in each line", style: { "--widest": Math.max(24, widest) } }, h("tbody", lines.map(line)));
}
