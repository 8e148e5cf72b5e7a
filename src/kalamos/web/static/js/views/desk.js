// The first page: a new text, a file, an example, or earlier work.

import { h, redraw } from "../dom.js";
import { warn } from "../notices.js";
import { button, PRIVATE } from "../parts.js";
import { ask } from "../server.js";

const EXAMPLES = [
  ["oxyrhynchus-letter", "A letter from Oxyrhynchus", "restore", "Greek, with holes and lost lines"],
  ["isaiah-37", "Isaiah 37:24", "restore", "Coptic, with one hole"],
  ["philip-63", "Gospel of Philip 63", "restore", "Coptic, with a hole that editors dispute"],
  ["miscopied", "John 1, miscopied", "emend", "Greek, with slips to find"],
  ["unspaced", "Luke 2, unspaced", "divide", "Greek capitals to divide and accent"],
  ["john-1", "John 1 in Sahidic", "annotate", "Coptic to tag and parse"],
];
const DRAFT = "kalamos-draft-1";

async function begin(name, content, view = "") {
  location.hash = `#/${await ask(`projects?name=${encodeURIComponent(name.slice(0, 200))}`, content)}/${view}`;
}

export class Desk {
  projects = [];
  typed = sessionStorage.getItem(DRAFT) ?? "";

  constructor() {
    this.list();
  }

  static openFile(file) {
    return begin(file.name.replace(/\.[^.]+$/, ""), file).catch(warn);
  }

  async list() {
    this.projects = (await ask("projects", undefined, { method: "GET" }).catch(warn)) ?? [];
    redraw();
  }

  type(text) {
    this.typed = text;
    try {
      sessionStorage.setItem(DRAFT, text);
    } catch {
      // A book is too long for the browser's store, and is kept once it is begun.
    }
    redraw();
  }

  async beginTyped() {
    await begin(this.typed.trim().split(/\s+/, 5).join(" ").match(/^.{0,40}/su)[0], new Blob([this.typed]));
    sessionStorage.removeItem(DRAFT);
  }

  async remove({ id, name }) {
    if (!confirm(`Delete “${name}” and all your decisions on it? This cannot be undone.`)) return;
    await ask(`projects/${id}`, undefined, { method: "DELETE" }).catch(warn);
    this.list();
  }

  draw() {
    const example = ([file, name, view, says]) => {
      const open = async () => begin(name, await (await fetch(`/static/examples/${file}.txt`)).blob(), view);
      return h("li", button(name, () => open().catch(warn), { class: "link" }), h("span.hint", says));
    };
    const kept = (each) =>
      h(
        "li",
        h("a.script", { href: `#/${each.id}` }, each.name || "Untitled"),
        h("span.hint", new Date(each.changed * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })),
        button("Delete", () => this.remove(each), { class: "quiet", "aria-label": `Delete ${each.name}` }),
      );
    const choose = ({ target }) => target.files[0] && Desk.openFile(target.files[0]).then(() => (target.value = ""));
    return h(
      "div.column.desk",
      h("p.motto", "A workbench for editors of Coptic and Greek manuscripts"),
      h("textarea.script.source", {
        "aria-label": "A new text",
        placeholder: "Type or paste a text, with each hole in brackets: καὶ ὁ λό[...] ἦν",
        rows: 4,
        value: this.typed,
        oninput: (event) => this.type(event.target.value),
        ...PRIVATE,
      }),
      h(
        "div.row",
        button("Begin", () => this.beginTyped().catch(warn), { class: "main", disabled: !this.typed.trim() }),
        h("label.file", "Open a file", h("input.hidden", { type: "file", onchange: choose })),
        h("span.hint", "Leiden, Leiden+, EpiDoc, TEI, Word, Beta Code, CoNLL-U, SGML, pipes, or a project file"),
      ),
      h(
        "div.shelves",
        h("section", h("h2", "Your work"), this.projects.length ? h("ul.shelf", this.projects.map(kept)) : h("p.hint", "What you begin is kept here, on this computer.")),
        h("section", h("h2", "Examples"), h("ul.shelf", EXAMPLES.map(example))),
      ),
      h("p.hint.colophon", "Nothing that you give Kalamos leaves this computer. For programs, there is an ", h("a", { href: "/docs" }, "HTTP API"), "."),
    );
  }
}
