// Parallels: passages of the editor's corpus that are like the text, or like a passage. shelf.js has the corpus itself.

import { cited, corpus } from "../corpus.js";
import { h, redraw, slot } from "../dom.js";
import { button, checkbox, field, form, PRIVATE, spread } from "../parts.js";
import { Query } from "../query.js";
import { capital, count, oneLine } from "../words.js";
import { Shelf } from "./shelf.js";

const [FIRST, MOST] = [10, 100];
const SIGNS = { same: "", variant: "differs", lost: "gap" };

function parallel({ source, place, line, restored, shared, alignment }, inText) {
  const pair = ({ passage, parallel, relation }) =>
    h("span.pair", { class: relation }, h("span", oneLine(passage) || "–"), h("span", oneLine(parallel) || "–"), h("span.sign", SIGNS[relation]));
  return h(
    "li.parallel",
    h("h3", cited(source, place)),
    h("p.hint", inText && `For ${line}. `, `${capital(count(shared, "letter"))} in common. `, restored && h("i.doubted", "Its editor restored some of this wording.")),
    h("p.pairs.script", alignment.map(pair)),
  );
}

export class ParallelsView {
  query = new Query();
  #asked = { passage: "", after: null, before: null, place: "", top: FIRST };

  /** Without a `bench`, only a passage that is typed can be looked for. */
  constructor(bench) {
    this.project = bench && !bench.layout.problem ? bench.project : null;
    this.shelf = new Shelf(bench?.project);
  }

  #search({ passage, after, before, place }) {
    const year = (typed) => (typed === "" ? null : +typed);
    this.#asked = { passage: passage.trim(), after: year(after), before: year(before), place, top: FIRST };
    this.query.reset();
  }

  #found() {
    const { project, query } = this;
    const [options, { total }] = [this.#asked, this.shelf];
    if (total === 0) return [h("h2", "Your corpus is empty"), h("p", "Add the texts that are related to yours. Restore and Emend then draw on them and cite them, and you can search them here.")];
    if (!total || !(project || options.passage)) return total && h("p.hint", "Type a passage to find where else its wording occurs.");
    query.want([project?.edited, options, corpus.changes], "parallels", { work: project?.asked, options });
    if (!query.done) return query.status("Searching the corpus");
    const { parallels } = query.result;
    if (!parallels.length) return [h("h2", "No parallels"), h("p", "No other text of your corpus has this wording", (options.place || (options.after ?? options.before) !== null) && ", among those of that time and place", ".")];
    const more = () => ((this.#asked = { ...options, top: Math.min(MOST, 3 * options.top) }), redraw());
    return [
      h("h2", count(parallels.length, "parallel")),
      h("ol.parallels", parallels.map((each) => parallel(each, !options.passage))),
      parallels.length === options.top && options.top < MOST && button("More parallels", more, { class: "link" }),
      h("p.key", h("span", "Your wording stands above that of the parallel.")),
    ];
  }

  draw() {
    const { project } = this;
    const shelf = this.shelf.draw();
    const year = (name) => h("input", { type: "number", name, min: -9999, max: 9999, title: "Years BCE are negative" });
    const passage = h("textarea.script", { name: "passage", rows: 2, maxlength: 5000, required: !project, placeholder: project && "The whole text", ...PRIVATE });
    const use = (on) => project.change(on ? "Took the corpus into use" : "Left the corpus aside", [[["corpus"], on]]);
    return spread(h("div.found", this.#found()), [
      h("h2", "Parallels"),
      form(
        (values) => this.#search(values),
        h("div.whole", field("A passage, with any gaps", passage)),
        field("From year", year("after")),
        field("To year", year("before")),
        field("Place", h("input.script", { name: "place", maxlength: 200, ...PRIVATE })),
        h("button.main", "Search"),
      ),
      slot(project && checkbox("Let Restore and Emend use the corpus for this text", project.work.corpus, use)),
      shelf,
    ]);
  }
}
