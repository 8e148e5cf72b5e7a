// Export: the edited text or its annotation in any format, and the project file.

import { download, h, redraw, slot } from "../dom.js";
import { warn } from "../notices.js";
import { button, choice, field, PRIVATE, section, spread } from "../parts.js";
import { Query } from "../query.js";
import { send } from "../server.js";
import { FORMATS } from "../words.js";
import { AnnotateView } from "./annotate.js";

const SUFFIXES = { epidoc: "xml", scriptorium: "xml", docx: "docx", conllu: "conllu", sgml: "tt", pipes: "pipes", tei: "xml", json: "json", "edition docx": "docx" };
const ANALYSES = { conllu: "CoNLL-U", sgml: "TT SGML", tei: "TEI with words", pipes: "Pipes", interlinear: "Interlinear text", json: "JSON" };
const EDITIONS = { "edition text": "As plain text", "edition docx": "For Word" };
const [PREVIEW, MOST_PLACES] = [20_000, 8];

export class ExportView {
  query = new Query();

  constructor(bench) {
    Object.assign(this, { bench, project: bench.project, layout: bench.layout });
    this.to = this.layout.problem ? "conllu" : this.layout.form;
  }

  #download() {
    const { text, docx } = this.query.result;
    const content = text ?? Uint8Array.from(atob(docx), (each) => each.charCodeAt(0));
    // Under the name of the file that was opened, it might be saved over that.
    download(`${this.project.name} (${this.to in ANALYSES ? "annotated" : this.to in EDITIONS ? "edition" : "edited"}).${SUFFIXES[this.to] ?? "txt"}`, content);
  }

  async #saveProject() {
    download(`${this.project.name}.kalamos`, await (await send("POST", "projects/file", this.project.record)).blob());
  }

  #losses(losses) {
    const kinds = [...new Set(losses.map((each) => each.what))];
    const item = (what) => {
      const lines = [...new Set(losses.filter((each) => each.what === what).map((each) => each.line))];
      return h("li", what, h("span.hint", ` (line ${lines.slice(0, MOST_PLACES).join(", ")}${lines.length > MOST_PLACES ? " and others" : ""} of the file)`));
    };
    return kinds.length > 0 && h("div.caution", h("p", "This format cannot keep:"), h("ul", kinds.map(item)));
  }

  draw() {
    const { project, layout, query, to } = this;
    const { editor } = project.setting("publish", { editor: "ed." });
    const [path, options] =
      to in EDITIONS
        ? ["publish", { to: to.split(" ")[1], editor }]
        : to in ANALYSES
          ? ["export-analysis", { to, title: project.name, ...AnnotateView.options(project) }]
          : ["export", { to, title: project.name }];
    query.want([project.asked, options], path, { work: project.asked, options });
    const credit = (event) => project.set("publish", { editor: event.target.value.trim() || "ed." });
    const formats = (title, names) =>
      section(title, h("div.formats", { role: "radiogroup", "aria-label": title }, Object.entries(names).map(([key, name]) => choice("format", key === to, () => ((this.to = key), redraw()), {}, name, key === layout.form && h("span.remarks", " as opened")))));
    const { text, losses = [] } = query.done ? query.result : {};
    const preview = text === null ? h("p.hint", "A Word document", to === "docx" ? ", with each decision as a tracked change and its probability in a comment." : ".") : text && h("pre.script.preview", text.slice(0, PREVIEW), text.length > PREVIEW && "\n…");
    const undivided = !layout.problem && (this.bench.view("divide").pending || Object.keys(project.work.choices).length > 0);
    return spread(
      [query.status("Writing"), slot(preview)],
      [
        h("h2", "Export"),
        slot(undivided && h("p.caution", "The division is not in this until you accept it under ", h("a", { href: this.bench.link("divide") }, "Divide"), ".")),
        slot(!layout.problem && formats("The text with your decisions", FORMATS)),
        slot(!layout.problem && formats("An edition, with apparatus and index", EDITIONS)),
        slot(to in EDITIONS && field("The apparatus credits the editor’s supplements to", h("input", { value: editor, maxlength: 100, onchange: credit, ...PRIVATE }))),
        slot((layout.problem || layout.languages.includes("cop")) && formats("Its annotation", ANALYSES)),
        slot(this.#losses(losses)),
        h("div.row.decision", button("Download", () => this.#download(), { class: "main", disabled: !query.done })),
        section("The whole project", h("p.hint", "One file with the text, your decisions and their history, to keep or to send to a colleague."), button("Save the project file", () => this.#saveProject().catch(warn))),
      ],
    );
  }
}
