// Annotate: each sentence in interlinear form, with its tree. word.js has the margin.

import { h, redraw, slot } from "../dom.js";
import { markButton } from "../edition.js";
import { beside, button, checkbox, field, folded, pager, select, spread } from "../parts.js";
import { Query } from "../query.js";
import { count } from "../words.js";
import { tree } from "./tree.js";
import { groupKey, lemmaLink, WordPanel } from "./word.js";

const USUAL = { dialect: null, sentences: null, rebind: false };
const DIALECTS = { "": "Recognise it", sahidic: "Sahidic", bohairic: "Bohairic" };
const SENTENCES = { "": "As marked, or predicted", lines: "One to a line", punctuation: "At punctuation", predict: "Predicted" };
const ON_A_PAGE = 12;

/** Gives each word its group and its place. */
function linked(sentence) {
  sentence.words = sentence.groups.flatMap((group) => group.words.map((word) => Object.assign(word, { group, sentence })));
  return sentence;
}

export class AnnotateView {
  query = new Query();
  sentences = [];
  #coming = [];
  #place = null;
  #page = 0;
  #allTrees = false;

  constructor(bench) {
    Object.assign(this, { bench, project: bench.project });
    this.panel = new WordPanel(this);
  }

  static options(project) {
    return project.setting("annotate", USUAL);
  }

  /** The chosen word is known by its place, since a correction brings new words. */
  get word() {
    const [start, at] = this.#place ?? [0, 0];
    const sentence = this.sentences.findLast((each) => each.groups[0].start <= start) ?? this.sentences[0];
    const group = sentence && (sentence.groups.findLast((each) => each.start <= start) ?? sentence.groups[0]);
    return group?.words[Math.min(at, group.words.length - 1)];
  }

  choose(word) {
    this.#place = [word.group.start, word.group.words.indexOf(word)];
    this.#page = Math.floor(this.sentences.indexOf(word.sentence) / ON_A_PAGE);
    redraw();
  }

  #step(by, wanted) {
    const { word } = this;
    if (word) this.choose(beside(this.sentences.flatMap((sentence) => sentence.words.filter((each) => each === word || wanted(each))), word, by));
  }

  move(by) {
    this.#step(by, () => true);
  }

  next(by) {
    this.#step(by, (word) => word.doubt);
  }

  #interlinear(sentence, current) {
    const cell = (word) => {
      const key = `word ${word.group.start} ${word.group.words.indexOf(word)}`;
      const label = `${word.original || word.norm}, ${word.pos}${word.doubt ? `, doubtful ${word.doubt}` : ""}`;
      return h(
        "div.word",
        { class: word.doubt && "doubtful" },
        markButton({ "data-key": key, "aria-label": label, onclick: () => this.choose(word) }, word === current, word.original || "∅"),
        h("span.norm", word.morphs?.join("-") ?? word.norm),
        h("span.tag", word.pos, word.doubt && h("b", { title: `Doubtful ${word.doubt}` }, " ?")),
        lemmaLink(word, { tabindex: -1 }),
      );
    };
    const group = (each) => h("div.group", { class: this.project.work.groups[groupKey(each)] && "corrected" }, each.words.map(cell));
    return h("div.interlinear.script", { lang: "cop" }, sentence.groups.map(group));
  }

  #sentence(sentence, number, current) {
    const open = this.#allTrees || sentence === current?.sentence;
    return h(
      "section.sentence",
      h("h2", `${number}`, h("span.hint", ` ${DIALECTS[sentence.dialect] ?? ""}`)),
      this.#interlinear(sentence, current),
      slot(open ? tree(sentence, number, current, (word) => this.choose(word)) : button("Tree and entities", () => this.choose(sentence.words[0]), { class: "link", "aria-label": `Tree and entities of sentence ${number}` })),
    );
  }

  #options(options) {
    const set = (name) => (value) => this.project.set("annotate", { [name]: value });
    return folded(
      "Options",
      false,
      h("div.row", field("Dialect", select(DIALECTS, options.dialect, set("dialect"))), field("Sentences", select(SENTENCES, options.sentences, set("sentences")))),
      checkbox("Join groups that are spaced apart, as ϩⲙ ⲡⲏⲓ", options.rebind, set("rebind")),
      checkbox("Show the tree of every sentence", this.#allTrees, (value) => ((this.#allTrees = value), redraw())),
    );
  }

  #ask(options) {
    const { project } = this;
    let early = [];
    const onEvent = (event) => {
      if (event.sentences) return this.#coming.push(...event.sentences.map(linked));
      // Earlier results stay in view where the new ones have not yet come.
      early = [...early, ...event.early.map(linked)];
      const reached = early.at(-1)?.groups.at(-1).start ?? -1;
      this.sentences = [...early, ...this.sentences.filter((each) => each.groups[0].start > reached)];
    };
    const [onStart, onResult] = [() => (this.#coming = []), () => (this.sentences = this.#coming)];
    this.query.want([project.edited, project.work.groups, options], "annotate", { work: project.asked, options }, { onStart, onEvent, onResult });
  }

  draw() {
    const { problem, languages } = this.bench.layout;
    if (!problem && !languages.includes("cop")) {
      return h("div.column", h("h2", "Only Coptic is annotated"), h("p", "This text is read as Greek. If it is Coptic in Greek letters, choose its language under ", h("a", { href: this.bench.link("text") }, "Text"), "."));
    }
    const options = AnnotateView.options(this.project);
    this.#ask(options);
    const { word, sentences, query } = this;
    const pages = Math.ceil(sentences.length / ON_A_PAGE);
    const page = Math.max(0, Math.min(this.#page, pages - 1));
    const first = page * ON_A_PAGE;
    const unused = query.done ? query.result.unused : [];
    const forget = () => this.project.change("Removed the corrections that no longer fit", unused.map((key) => [["groups", key], null]));
    return spread(
      [
        query.status("Annotating"),
        slot(unused.length > 0 && h("p.caution", `The words have changed under ${count(unused.length, "correction")} of yours, now not wholly in use. `, button("Remove", forget, { class: "link" }))),
        slot(pager(page, pages, (to) => this.choose(sentences[to * ON_A_PAGE].words[0]))),
        h("div.sentences", { class: query.state === "failed" && "stale" }, sentences.slice(first, first + ON_A_PAGE).map((each, at) => this.#sentence(each, first + at + 1, word))),
        slot(word && h("p.key", h("span", "Each word has its text, norm, tag and lemma."), h("span", "? marks a word to check."))),
      ],
      [h("div", word && this.panel.draw(word)), this.#options(options)],
    );
  }
}
