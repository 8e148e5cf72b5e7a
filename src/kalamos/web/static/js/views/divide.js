// Divide: the text in words, with each uncertain choice open to a click.

import { h, redraw, slot } from "../dom.js";
import { Edition, markButton } from "../edition.js";
import { tell, warn } from "../notices.js";
import { bar, beside, button, checkbox, section, spread, stepper } from "../parts.js";
import { Query } from "../query.js";
import { count, maker, probability } from "../words.js";
import { records } from "./report.js";

const USUAL = { marks: false, punctuation: false };
const KINDS = { division: "Division", marks: "Accents or strokes", punctuation: "Punctuation" };

const keyOf = ({ kind, at, skip }) => `${kind}@${at}+${skip}`;

export class DivideView {
  static needsEdition = true;
  query = new Query();
  accepting = new Query();
  #division = null;
  #key = null;

  constructor(bench) {
    Object.assign(this, { project: bench.project, language: bench.layout.languages[0], holes: bench.layout.gaps, plain: bench.edition });
  }

  get options() {
    return this.project.setting("divide", USUAL);
  }

  /** Whether the editor has seen a division that is not in the text yet. */
  get pending() {
    return this.#division?.changes > 0;
  }

  get doubt() {
    const doubts = this.#division?.doubts ?? [];
    return doubts.find((each) => keyOf(each) === this.#key) ?? doubts[0];
  }

  #show(division) {
    const page = this.edition?.page ?? 0;
    // The server accents the words as they now stand, so only the record has an overruled reading as it was offered.
    const asOffered = (doubt) => (this.#isOverruled(doubt) ? { ...doubt, alternative: this.project.work.choices[keyOf(doubt)].reading ?? doubt.alternative } : doubt);
    this.#division = { ...division, doubts: division.doubts.map(asOffered) };
    this.edition = new Edition(division.text, division.rows, this.language);
    this.edition.page = Math.min(page, this.edition.pages.length - 1);
  }

  choose(doubt) {
    this.#key = keyOf(doubt);
    this.edition.turnTo(doubt.point);
    redraw();
  }

  move(by) {
    if (this.doubt) this.choose(beside(this.#division.doubts, this.doubt, by));
  }

  #isOverruled(doubt) {
    return this.project.work.choices[keyOf(doubt)]?.size === doubt.size;
  }

  turn(doubt) {
    this.choose(doubt);
    if (!this.query.done) return;
    const { at, skip, size, kind, reading, alternative } = doubt;
    const record = { at, skip, size, kind, reading };
    this.project.change(`Read ${alternative} for ${reading}`, [[["choices", keyOf(doubt)], this.#isOverruled(doubt) ? null : record]]);
  }

  reject() {
    if (this.doubt) this.turn(this.doubt);
  }

  #acceptAll() {
    const { project, options } = this;
    const asked = project.work;
    const { gaps, flags } = records(project, this.holes, this.plain);
    const choices = this.#division.doubts.filter((each) => this.#isOverruled(each));
    const division = { ...options, ...maker(this.#division), choices, doubts: this.#division.doubts.length };
    const earlier = [...asked.earlier, { gaps: gaps.filter((each) => each.fill), flags: flags.filter((each) => each.text), division }];
    const onResult = ({ work, dropped, losses }) => {
      if (project.work !== asked) return warn("Your work changed meanwhile, so the division was not accepted. Accept it again.");
      project.replaceWork("Accepted the division", { ...work, earlier });
      const lost = [losses.length && `the markup had no room for ${count(losses.length, "change")}`, dropped && `${count(dropped, "note")} on changed words had to go`].filter(Boolean);
      if (lost.length) warn(`The division is in the text, but ${lost.join(", and ")}. Undo brings all back.`);
      else tell("The division is in the text.");
    };
    this.accepting.want(Math.random(), "accept-division", { work: project.asked, options: { ...options, project: project.id } }, { onResult });
    redraw();
  }

  #mark(doubt) {
    const { point: place, kind } = doubt;
    const spaced = kind !== "marks" && this.edition.slice(place - 1, place) === " ";
    const sign = kind === "marks" ? "*" : kind === "punctuation" ? "?" : doubt.reading.includes(" ") ? "¦" : "‿";
    const properties = {
      class: ["boundary", kind, this.#isOverruled(doubt) && "overruled"],
      "data-key": keyOf(doubt),
      "aria-label": `${doubt.reading}: change to ${doubt.alternative}`,
      title: `${probability(doubt.probability)}. Click for ${doubt.alternative}`,
      onclick: () => this.turn(doubt),
    };
    return { start: place - spaced, end: place - spaced, draw: () => markButton(properties, doubt === this.doubt, sign) };
  }

  #card(doubt, doubts) {
    const overruled = this.#isOverruled(doubt);
    const row = (text, chance, remark) => h("div.choice", h("span.reading", h("span.script", { lang: this.language }, text), h("span.remarks", remark)), bar(chance));
    return [
      stepper([`Doubt ${doubts.indexOf(doubt) + 1}`, h("span.hint", ` of ${doubts.length}`)], "doubt", (by) => this.move(by)),
      h("p.about", `Line ${doubt.line}. ${KINDS[doubt.kind]}`),
      h("div.choices", { class: !this.query.done && "stale" }, row(doubt.reading, doubt.probability, overruled ? "your choice" : "as it stands"), row(doubt.alternative, 1 - doubt.probability, "")),
      h("div.row.decision", button("Take the other", () => this.turn(doubt), { disabled: !this.query.done, title: "X" })),
    ];
  }

  draw() {
    const { project, query, options } = this;
    const [onEvent, onResult] = [({ opening }) => this.#division || this.#show(opening), (result) => this.#show(result)];
    query.want([project.edited, options, Object.keys(project.work.choices)], "divide", { work: project.asked, options }, { onEvent, onResult });
    const { doubt, edition } = this;
    const doubts = this.#division?.doubts ?? [];
    const marks = edition?.onPage(doubts.map((each) => ({ ...each, start: each.point, end: each.point, doubt: each }))).map((each) => this.#mark(each.doubt));
    const settled = query.done && [h("h2", this.pending ? "No doubts" : "Nothing to divide"), h("p", this.pending ? "No choice has a rival with a probability of 0.1 or more." : "The text is divided already.")];
    const set = (name) => (value) => project.set("divide", { [name]: value });
    const key = doubts.length > 0 && h("p.key", h("span", "¦ divided"), h("span", "‿ joined"), options.marks && h("span", "* marks"), options.punctuation && h("span", "? punctuation"), h("span", "Click a sign for the other choice."));
    return spread(
      [query.status("Dividing"), edition ? edition.set(marks) : this.plain.set([]), slot(key)],
      [
        h("div", doubt ? this.#card(doubt, doubts) : settled),
        section("Also add", checkbox(this.language === "cop" ? "Strokes and other marks" : "Accents and breathings", options.marks, set("marks")), checkbox("A raised dot where a clause ends", options.punctuation, set("punctuation"))),
        section(
          "Put it in the text",
          h("p.hint", "The other tasks and the export get the division once you accept it. The fills and corrections so far then become part of the text, and stay in the report."),
          button("Accept the division", () => this.#acceptAll(), { class: "main", disabled: !query.done || !this.pending || this.accepting.running }),
          this.accepting.status("Writing it in"),
        ),
      ],
    );
  }
}
