// What the editor sees of a hole: how long it is, and what ink is left in it.

import { h, slot } from "../dom.js";
import { button, field, form, scriptInput, select } from "../parts.js";
import { extent, trace } from "../words.js";

const KINDS = { exact: "exactly", approximate: "about", range: "from … to", unknown: "unknown" };

const number = (name, value, max = 35) => h("input", { type: "number", name, min: 1, max, value, required: true });

/** The letters at which traces can be placed, which the hole surely has. */
function room({ kind, least, most, estimate }) {
  if (kind === "approximate" && !estimate) return Math.max(1, least - Math.max(2, Math.round(least / 5)));
  return kind === "unknown" ? 1 : kind === "range" ? Math.min(least, most) : least;
}

export function measuring(hole, work, propose) {
  const now = work.length ?? hole.extent;
  const withLength = (length) => ({ length, traces: work.traces.filter((each) => each.position <= room(length ?? hole.extent)) });
  const measure = ({ kind, least, most }) => {
    const length = { kind, least: +least, most: +most };
    propose(`Measured gap ${hole.number} as ${extent(length)}`, withLength(length));
  };
  const addTrace = async ({ position, exclude, letters }) => {
    const added = { position: +position, letters: letters.replace(/\P{L}/gu, ""), exclude: exclude === "not" };
    await propose(`Noted that ${trace(added)}`, { traces: [...work.traces, added] });
  };
  const remove = (gone) => propose("Removed a trace", { traces: work.traces.filter((each) => each !== gone) });
  return h(
    "div.measuring",
    { "data-key": hole.number },
    form(
      measure,
      field("Length", select(KINDS, now.kind, null, { name: "kind" })),
      field("Letters", number("least", Math.min(35, now.estimate ?? now.least))),
      h("span.upper", field("Up to", number("most", Math.min(35, now.most ?? 35)))),
      h("button", "Try"),
      slot(work.length && button("As in the text", () => propose(`Went back to the text’s length for gap ${hole.number}`, withLength(null)))),
    ),
    form(
      addTrace,
      field("Ink at letter", number("position", 1, room(now))),
      field("Reads", select({ is: "as one of", not: "as none of" }, "is", null, { name: "exclude" })),
      field("These letters", scriptInput({ name: "letters", required: true, lang: hole.language })),
      h("button", "Add"),
    ),
    h(
      "ul.traces",
      hole.traces.map((each) => h("li", trace(each), h("span.hint", " (in the text)"))),
      work.traces.map((each) => h("li", trace(each), " ", button("Remove", () => remove(each), { class: "link", "aria-label": `Remove: ${trace(each)}` }))),
    ),
    h("p.hint", "These guide the search and go into the report. An open gap is exported as the text has it."),
  );
}
