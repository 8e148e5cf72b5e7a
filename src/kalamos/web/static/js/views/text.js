// The text as it is typed, and how it is read.

import { h, slot } from "../dom.js";
import { tell, warn } from "../notices.js";
import { button, field, PRIVATE, section, select, spread } from "../parts.js";
import { ask } from "../server.js";
import { count, FORMATS, LANGUAGES } from "../words.js";

const SIGNS = [
  ["[....]  [4]", "so many letters lost"],
  ["[ca. 8]  [4-6]", "about so many"],
  ["[- - -]", "a loss of unknown length"],
  ["λό[γος]", "restored"],
  ["λόγ̣ος", "a doubtful letter"],
  ["μην(ός)", "expanded"],
  ["⟨γ⟩  {γ}  ⟦γ⟧", "omitted, surplus, deleted"],
];
// A text field knows only one kind of line end.
const inField = (text) => text.replace(/\r\n?/g, "\n");

export class TextView {
  constructor(bench) {
    Object.assign(this, { project: bench.project, layout: bench.layout, typed: inField(bench.layout.typed) });
  }

  type(text) {
    this.project.draft = text === this.typed ? null : text;
    this.project.save({ typing: true });
  }

  async change(label, values) {
    const { text, source_format, language } = this.project.work;
    const options = { text, source_format, language, ...values };
    const { work, dropped } = await ask("change", { work: this.project.work, options });
    this.project.replaceWork(label, work);
    if (dropped) warn(`${count(dropped, "decision")} stood where the text has changed, and had to go. Undo brings all back.`);
    else tell(label);
  }

  async use() {
    const { project, layout } = this;
    const { draft } = project;
    const content = new Blob([layout.typed.includes("\r\n") ? draft.replaceAll("\n", "\r\n") : draft]);
    const text = await ask(`projects/${project.id}/texts`, content);
    await this.change("Edited the text", layout.form === "docx" ? { text, source_format: "leiden" } : { text });
    if (project.draft === draft) project.draft = null;
    project.save();
  }

  /** A Word document loses its formatting when it is edited here, so that is never done in passing. */
  async leave() {
    if (this.project.draft !== null && this.layout.form !== "docx") await this.use().catch(warn);
  }

  show({ offset }) {
    const area = document.querySelector("textarea.source");
    const at = inField([...this.layout.typed].slice(0, offset).join("")).length;
    area.setSelectionRange(at, at);
    area.focus();
    area.setSelectionRange(at, at + 1);
  }

  draw() {
    const { project, layout } = this;
    const { problem, form, gaps, rows } = layout;
    const typing = project.draft !== null;
    const readAs = (name) => (value) => this.change("Changed how the text is read", { [name]: value }).catch(warn);
    const recognised = (name) => [["", name ? `Recognised: ${name}` : "Recognise it"]];
    const { source_format, language } = project.work;
    const formats = [...recognised(!source_format && FORMATS[form]), ...Object.entries(FORMATS).filter(([key]) => key !== "docx")];
    const languages = [...recognised(!language && layout.languages.map((each) => LANGUAGES[each]).join(" and ")), ...Object.entries(LANGUAGES)];
    const oninput = (event) => this.type(event.target.value);
    const lines = rows.filter((row) => row.kind === "text").length;
    return spread(h("textarea.script.source", { "aria-label": "The text as typed", value: project.draft ?? this.typed, oninput, ...PRIVATE }), [
      h("h2", "The text"),
      slot(
        problem
          ? [h("p.problem", { role: "alert" }, problem.error), problem.offset !== null && !typing && button("Show the place", () => this.show(problem))]
          : h("p", `${count(lines, "line")}, with ${count(gaps.length, "gap")}.`),
      ),
      h(
        "div.row",
        button("Use this text", () => this.use().catch(warn), { class: "main", disabled: !typing }),
        button("Discard what I typed", () => this.type(this.typed), { disabled: !typing }),
      ),
      h(
        "p.hint",
        "This is the text without your decisions. They keep their places when you edit it, and Export writes them in.",
        form === "docx" && " Edited here, a Word document becomes plain text, without its formatting and notes.",
      ),
      section(
        "Read as",
        h(
          "div.row",
          field("Format", form === "docx" ? h("input", { value: "Word", readonly: true }) : select(formats, source_format, readAs("source_format"))),
          field("Language", select(languages, language, readAs("language"))),
        ),
      ),
      section("Signs", h("dl.facts", SIGNS.map(([sign, means]) => [h("dt.script", sign), h("dd", means)]))),
    ]);
  }
}
