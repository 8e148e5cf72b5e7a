// An open project with its laid-out text and its views, each of which keeps its own results.

import { h } from "./dom.js";
import { Edition } from "./edition.js";
import { Query } from "./query.js";
import { AnnotateView } from "./views/annotate.js";
import { DivideView } from "./views/divide.js";
import { EmendView } from "./views/emend.js";
import { ExportView } from "./views/export.js";
import { ParallelsView } from "./views/parallels.js";
import { ReportView } from "./views/report.js";
import { RestoreView } from "./views/restore.js";
import { TextView } from "./views/text.js";

// A view has `draw()`, and may have `move(by)`, `next(by)`, `accept()` and `reject()` for the keys, and `leave()`.
export const VIEWS = {
  text: TextView,
  restore: RestoreView,
  emend: EmendView,
  divide: DivideView,
  annotate: AnnotateView,
  parallels: ParallelsView,
  export: ExportView,
  report: ReportView,
};

export class Bench {
  layout = null;
  #laying = new Query();
  #views = {};

  constructor(project) {
    this.project = project;
  }

  link(view) {
    return `#/${this.project.id}/${view}`;
  }

  view(name) {
    return this.layout && (this.#views[name] ??= new VIEWS[name](this));
  }

  /** The task that a text most likely calls for. */
  get firstView() {
    const { form, problem, gaps, languages, source } = this.layout;
    if (form === "annotated") return "annotate";
    if (problem) return "text";
    if (/[\p{L}\p{M}]{36}/u.test(source) && !gaps.length) return "divide";
    return gaps.length ? "restore" : languages[0] === "cop" ? "annotate" : "emend";
  }

  /** Results are for one text, and go when it changes. */
  close() {
    for (const view of Object.values(this.#views)) for (const each of Object.values(view)) if (each instanceof Query) each.cancel();
    [this.layout, this.#views] = [null, {}];
  }

  lay() {
    const onResult = (layout) => {
      this.layout = layout;
      this.edition = new Edition(layout.source, layout.rows, layout.languages[0]);
    };
    this.#laying.want(this.project.text, "layout", { work: this.project.asked }, { onStart: () => this.close(), onResult });
  }

  draw(name) {
    if (!this.layout || !name) return h("div.column", this.#laying.status("Reading the text"));
    const { problem, form } = this.layout;
    if (!problem || !VIEWS[name].needsEdition) return this.view(name).draw();
    const [view, label] = form === "annotated" ? ["annotate", "Go to Annotate"] : ["text", "Go to the text"];
    return h("div.column", h("p.problem", problem.error), h("a", { href: this.link(view) }, label));
  }
}
