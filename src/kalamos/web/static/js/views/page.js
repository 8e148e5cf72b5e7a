// How the lines of the whole text are measured and scanned.

import { h } from "../dom.js";
import { warn } from "../notices.js";
import { field, form, scriptInput, select } from "../parts.js";

const METRES = { "": "prose", verse: "verse, not scanned", hexameter: "hexameter", pentameter: "pentameter", elegiac: "elegiac couplets", trimeter: "iambic trimeter" };
const EDGES = { auto: "as they look", straight: "straight", ragged: "ragged" };

const widthsAsTyped = (widths) => Object.entries(widths).map(([letters, width]) => `${letters}=${width}`).join(" ");

/** Those that differ from the usual ones, in words. */
export const pageSettings = ({ metre, line_length, edges = "auto", widths = {} } = {}) =>
  [metre && (METRES[metre] ?? metre), line_length && `lines of ${line_length} letter widths`, edges !== "auto" && `${edges} edges`, widthsAsTyped(widths)].filter(Boolean).join("; ");

export function pageOptions(project) {
  const now = project.work.page;
  const set = ({ metre, line_length, edges, widths }) => {
    const pairs = widths.replace(/\s*=\s*/g, "=").split(/[\s;]+/).filter(Boolean).map((each) => each.split("="));
    const table = Object.fromEntries(pairs.map(([letters, width]) => [letters, Number(width?.replace(",", "."))]));
    if (!Object.values(table).every(Number.isFinite)) return warn("Write each width as in ι=0.4, where a usual letter is 1.");
    project.propose("Changed how the lines are measured", () => [[["page"], { metre: metre || null, line_length: +line_length || null, edges, widths: table }]]);
  };
  return [
    form(
      set,
      field("The lines are", select(METRES, now.metre, null, { name: "metre" })),
      field("Broken edges are", select(EDGES, now.edges, null, { name: "edges" })),
      field("Line length", h("input", { type: "number", name: "line_length", min: 2, max: 1000, step: "any", value: now.line_length })),
      field("Widths", scriptInput({ name: "widths", placeholder: "ι=0.4 μω=1.5", value: widthsAsTyped(now.widths) })),
      h("button", "Set"),
    ),
    h("p.hint", "These hold for every gap. Without a line length, that of the intact lines nearby is taken."),
  ];
}
