// The texts of the corpus, and the ways to add and remove them.

import { corpus, described } from "../corpus.js";
import { h, redraw, slot } from "../dom.js";
import { tell, warn } from "../notices.js";
import { button, field, pager, PRIVATE, section } from "../parts.js";
import { Query } from "../query.js";
import { ask } from "../server.js";
import { count } from "../words.js";

const ON_A_PAGE = 20;
const MOST_FAILURES = 20;
const OUTCOMES = { new: "added", unchanged: "there already", empty: "without Greek or Coptic" };

// Adding goes on when the editor turns to another view.
let adding = null;
let failures = [];

/** Each of `texts` has a `name`, and sends itself with `add()`. A bad one stops no other. */
async function addAll(texts) {
  const tally = { new: 0, unchanged: 0, empty: 0 };
  [adding, failures] = [{ done: 0, total: texts.length }, []];
  for (const { name, add } of texts) {
    if (adding.cancelled) break;
    redraw(250);
    try {
      const added = await add();
      for (const key in tally) tally[key] += added[key];
    } catch (error) {
      failures.push([name, error.message]);
      adding.cancelled ||= !error.status;
    }
    adding.done++;
  }
  const said = Object.entries(tally).filter(([, number]) => number).map(([key, number]) => `${count(number, "text")} ${OUTCOMES[key]}`);
  adding = null;
  corpus.changes++;
  tell(said.join(", ") || "Nothing was added.");
}

const upload = (file) => ({ name: file.name, add: () => ask(`corpus/files?name=${encodeURIComponent(file.name.slice(-300))}`, file) });

export class Shelf {
  #query = new Query();
  #find = "";
  #page = 0;

  constructor(project) {
    this.project = project;
  }

  /** Undefined until the server has said. */
  get total() {
    return this.#query.result?.total;
  }

  async #remove({ name, file }) {
    if (!confirm(`Remove “${name}” from your corpus? Its file is not touched.`)) return;
    await ask("corpus/remove", { file }).then(() => tell(`Removed ${name}`), warn);
    corpus.changes++;
    redraw();
  }

  #ways() {
    const { project } = this;
    const chooser = (label, wanted, more) => {
      const onchange = ({ target }) => {
        addAll([...target.files].filter(wanted).map(upload));
        target.value = "";
      };
      return h("label.file", label, h("input.hidden", { type: "file", multiple: true, onchange, ...more }));
    };
    const isText = (file) => !/(^|\/)\./.test(file.webkitRelativePath) && this.#query.result.suffixes.some((each) => file.name.toLowerCase().endsWith(each));
    const addOwn = () => addAll([{ name: project.name, add: () => ask("corpus/project", { work: project.asked, name: project.name || "Untitled" }) }]);
    if (!adding) return h("div.row", chooser("Add files", Boolean), chooser("Add a folder", isText, { webkitdirectory: true }), project && button("Add this text", addOwn, { title: "Without your decisions" }));
    const bar = h("progress", { "aria-label": "Adding", max: adding.total });
    bar.value = adding.done;
    return h("div.status.running", h("p", "Adding…"), bar, button("Cancel", () => adding && (adding.cancelled = true)));
  }

  draw() {
    const asked = { find: this.#find, skip: this.#page * ON_A_PAGE, most: ON_A_PAGE };
    const onResult = ({ found }) => (this.#page = Math.min(this.#page, Math.max(0, Math.ceil(found / ON_A_PAGE) - 1)));
    const query = this.#query.want([asked, corpus.changes], "corpus/list", asked, { onResult });
    if (!query.result) return section("Your corpus", query.status("Reading the corpus"));
    const { texts, total, found, letters } = query.result;
    const item = ({ source, letters }) =>
      h(
        "li",
        h("span.script", { title: source.file }, source.name),
        h("span.hint", [described(source), count(letters, "letter")].filter(Boolean).join("; ")),
        button("Remove", () => this.#remove(source), { class: "quiet", "aria-label": `Remove ${source.name}` }),
      );
    const find = (event) => (([this.#find, this.#page] = [event.target.value, 0]), redraw());
    const failed = failures.slice(0, MOST_FAILURES).map(([name, cause]) => h("li", `${name}: ${cause}`));
    return section(
      "Your corpus",
      h("p.hint", total > 0 && `${count(total, "text")}, with ${count(letters, "letter")}. `, "It stays on this computer, and serves all your work. A text is never its own parallel."),
      this.#ways(),
      slot(failures.length > 0 && h("div.caution", { role: "alert" }, h("p", `${count(failures.length, "file")} could not be added:`), h("ul", failed))),
      slot(query.state === "failed" && query.status()),
      slot((total > ON_A_PAGE || this.#find) && field("Find a text by its name, place or date", h("input.script", { type: "search", maxlength: 200, oninput: find, ...PRIVATE }))),
      h("ul.shelf", texts.map(item)),
      slot(pager(this.#page, Math.ceil(found / ON_A_PAGE), (page) => ((this.#page = page), redraw()))),
    );
  }
}
