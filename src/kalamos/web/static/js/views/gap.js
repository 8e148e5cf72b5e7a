// The margin of Restore: the fills and the editor's own readings for one gap, and the decision between them.

import { citationList, recorded, support } from "../corpus.js";
import { h, redraw, slot } from "../dom.js";
import { warn } from "../notices.js";
import { bar, button, choice, field, folded, form, grade, reason, scriptInput, section, stepper } from "../parts.js";
import { ask } from "../server.js";
import { capital, clusters, count, extent, isLetter, maker, oneLine, probability, sameReading } from "../words.js";
import { inTheLine } from "./line.js";
import { measuring } from "./measure.js";
import { pageOptions } from "./page.js";

const [FILLS, FIRST_SHOWN, RIVALS, CONTEXT] = [20, 5, 3, 24];
const RANKINGS = {
  favoured: "Your first reading is favoured over your others.",
  tied: "Your first readings are within a factor of 3 of each other, which decides nothing.",
  undecided: "The model believes in none of your readings, so their order is weak evidence.",
};

/** Each letter with the chance that it is right, if those can be paired. */
function lettered(text, confidence = []) {
  const parts = clusters(text);
  const paired = parts.filter(isLetter).length === confidence.length;
  let at = 0;
  return parts.map((each) => [each, paired && isLetter(each) ? confidence[at++] : null]);
}

function shaded(text, confidence) {
  return lettered(text, confidence).map(([letter, chance]) => {
    if (chance === null) return letter;
    const sureness = chance >= 0.8 ? "sure" : chance >= 0.3 ? "unsure" : "guess";
    return h("span.letter", { class: sureness, style: { "--sure": chance }, title: probability(chance) }, letter);
  });
}

export class GapPanel {
  #shown = null;
  #gap = null;
  #ranked = null;
  #chosen = null;
  #all = false;

  constructor(view) {
    Object.assign(this, { view, project: view.project });
  }

  get hole() {
    return this.view.hole;
  }

  get work() {
    return this.view.work(this.hole);
  }

  #ask() {
    const { view, hole, project } = this;
    if (this.#shown !== hole) [this.#shown, this.#gap, this.#ranked, this.#chosen, this.#all] = [hole, null, null, null, false];
    const others = Object.entries(project.work.gaps).filter(([number, each]) => +number !== hole.number && each.fill);
    const basis = view.basis(hole);
    const key = [hole.number, basis, others.map(([number, each]) => [number, each.fill.text]), project.edited[2]];
    const onEvent = ({ gap }) => {
      this.#gap = gap;
      view.note(hole, basis, gap, true);
    };
    view.detail.want(key, "restore", { work: project.asked, options: { gaps: [hole.number], top: FILLS } }, { onEvent });
    const { readings } = this.work;
    if (!readings.length) this.#ranked = null;
    // After the fills, since the ranking can then use their search.
    else if (view.detail.done) {
      const body = { work: project.asked, options: { gap: hole.number } };
      view.ranking.want([key, readings], "rank", body, { onResult: (result) => (this.#ranked = result) });
    }
  }

  /** The model's fills and then the editor's readings, with the vetoed ones last in each. */
  #options() {
    const { vetoed, readings } = this.work;
    const option = (own) => (each) => ({ ...each, own, key: `${own} ${each.text}`, vetoed: vetoed.some(sameReading(each)) });
    const ordered = (list) => list.toSorted((one, other) => one.vetoed - other.vetoed);
    const ranked = (this.#ranked?.candidates ?? []).filter((each) => readings.includes(each.text));
    return [ordered((this.#gap?.candidates ?? []).map(option(false))), ordered(ranked.map(option(true)))];
  }

  get chosen() {
    if (this.#shown !== this.hole) return undefined;
    const [all, { fill }] = [this.#options().flat(), this.work];
    const accepted = fill && all.find((each) => each.own === fill.own && each.text === fill.text.trim());
    return all.find((each) => each.key === this.#chosen) ?? (fill ? accepted : all.find((each) => !each.vetoed));
  }

  #isAccepted(option) {
    return option && this.work.fill?.text.trim() === option.text && this.work.fill.own === option.own;
  }

  /** The chosen reading, while it is only being tried in the text. */
  get preview() {
    const { chosen } = this;
    return chosen && !chosen.vetoed && !this.#isAccepted(chosen) ? chosen.fill : null;
  }

  /** Figures that are being worked out again must not go on record. */
  get #current() {
    return this.view.detail.done && (!this.chosen?.own || this.view.ranking.done);
  }

  /** The record of a decision, with all that the report cites. */
  fillOf(hole, gap, option) {
    const brief = ({ text, probability }) => ({ text, probability });
    const others = (list) => list.filter((each) => !sameReading(option)(each));
    return {
      ...option.fill,
      letters: option.letters,
      own: Boolean(option.own),
      probability: option.probability,
      rank: gap.candidates.findIndex(sameReading(option)) + 1 || null,
      misfit: option.misfit,
      citations: recorded(option.citations),
      cautions: cautions(gap, this.project.work.page),
      page: this.project.work.page,
      rivals: others(gap.candidates).slice(0, RIVALS).map(brief),
      ranked: hole === this.hole && this.view.ranking.done ? others(this.#options()[1]).map(brief) : [],
      ...maker(this.view.detail.result),
    };
  }

  #propose(label, values) {
    const { hole, view } = this;
    return this.project.propose(label, () => [[["gaps", hole.number], { ...view.work(hole), ...values }]]);
  }

  #change(label, values, options) {
    this.project.change(label, [[["gaps", this.hole.number], { ...this.work, ...values }]], options);
  }

  accept() {
    const { chosen, hole } = this;
    if (!this.preview || !this.#current) return;
    this.#propose(`Accepted ${chosen.text} in gap ${hole.number}`, { fill: this.fillOf(hole, this.#gap, chosen) });
  }

  veto() {
    const { chosen, work } = this;
    if (!chosen || !this.#current) return;
    const { letters, text, probability } = chosen;
    const vetoed = chosen.vetoed ? work.vetoed.filter((each) => !sameReading(chosen)(each)) : [...work.vetoed, { letters, text, probability }];
    this.#chosen = chosen.vetoed ? chosen.key : null;
    const fill = !chosen.vetoed && work.fill && sameReading(chosen)({ ...work.fill, text: work.fill.text.trim() }) ? null : work.fill;
    this.#change(`${chosen.vetoed ? "Lifted the veto on" : "Vetoed"} ${text}`, { vetoed, fill });
  }

  /** A reading is kept only if it can be ranked. */
  async #addReading(typed) {
    const { hole, project, view } = this;
    const text = typed.trim();
    const withIt = () => ({ ...view.work(hole), readings: [...new Set([...view.work(hole).readings, text])] });
    const work = { ...project.asked, gaps: { ...project.work.gaps, [hole.number]: withIt() } };
    await ask("rank", { work, options: { gap: hole.number } });
    project.change(`Added the reading ${text}`, [[["gaps", hole.number], withIt()]]);
    if (hole === this.hole) this.#chosen = `true ${text}`;
    return true;
  }

  #row(option) {
    const [gap, hole] = [this.#gap, this.hole];
    const [before, after] = [clusters(oneLine(gap.before)), clusters(oneLine(gap.after))];
    const remarks = [
      this.#isAccepted(option) && "accepted",
      option.vetoed && "vetoed",
      support(option.citations),
      option.kind,
      option.attested === false && "unattested",
      option.own && this.work.readings.length > 1 && `share ${probability(option.share)}`,
      option.tied && "tie",
      option.misfit && `does not fit: ${option.misfit}`,
    ];
    const choose = () => ((this.#chosen = option.key), redraw());
    return choice(
      "reading",
      option.key === this.chosen?.key,
      choose,
      { class: [option.vetoed && "vetoed", this.#isAccepted(option) && "accepted"] },
      h(
        "span.reading",
        h("span.script.quoted", { lang: hole.language }, h("span.before", before.slice(-CONTEXT).join("")), h("span.fill", shaded(option.fill.printed, option.confidence)), h("span.after", after.slice(0, CONTEXT).join(""))),
        h("span.remarks", remarks.filter(Boolean).join(", ")),
      ),
      gap.usual_line_length && option.line_length && h("span.length", h("span.hidden", "line length "), option.line_length.toFixed(1)),
      bar(option.probability),
    );
  }

  #letters({ text, confidence }) {
    const cells = lettered(text, confidence).filter(([, chance]) => chance !== null);
    const cell = ([letter, chance]) => h("span", h("span.script", letter), h("span", Math.min(99, Math.round(100 * chance))));
    return cells.length > 0 && h("p.letters", h("span.hint", "Each letter, %"), cells.map(cell));
  }

  #decision() {
    const { chosen, work, hole } = this;
    const remove = () => this.#change(`Removed the reading ${chosen.text}`, { readings: work.readings.filter((each) => each !== chosen.text) });
    return h(
      "div.row.decision",
      button("Accept", () => this.accept(), { class: "main", disabled: !this.preview || !this.#current, title: "A" }),
      button(chosen?.vetoed ? "Lift the veto" : "Veto", () => this.veto(), { disabled: !chosen || !this.#current, title: "X" }),
      slot(chosen?.own && !this.#isAccepted(chosen) && button("Remove", remove)),
      slot(work.fill && button("Reopen", () => this.#propose(`Reopened gap ${hole.number}`, { fill: null }))),
    );
  }

  draw() {
    this.#ask();
    const { hole, work, view, chosen } = this;
    const [gap, [fills, readings]] = [this.#gap, this.#options()];
    const shown = fills.filter((each, at) => this.#all || at < FIRST_SHOWN || each.vetoed || each.key === chosen?.key);
    const more = () => ((this.#all = !this.#all), redraw());
    const list = (name, query, options) => h("div.choices", { role: "radiogroup", "aria-label": name, class: !query.done && "stale" }, options.map((each) => this.#row(each)));
    const add = ({ reading }) => this.#addReading(reading).catch(warn);
    const setNote = (note) => this.#change(`Noted a reason for gap ${hole.number}`, { note }, { typing: true });
    const measured = work.length ?? gap?.extent ?? hole.extent;
    const other = view.detail.done && gap?.miscounted;
    const recount = () => this.#propose(`Measured gap ${hole.number} as ${count(other.length, "letter")}`, { length: { kind: "exact", least: other.length, most: other.length } });
    const ranked = readings.length > 0 && this.#ranked;
    return [
      stepper([`Gap ${hole.number}`, h("span.hint", ` of ${view.holes.length}`)], "gap", (by) => view.move(by)),
      h("p.about", h("span", `${capital(hole.place)}: ${extent(measured)}`, extent(measured) !== extent(hole.extent) && (work.length ? ` (the text has ${extent(hole.extent)})` : ", to judge by the lines")), gap && grade(gap.verdict)),
      slot([...limits(gap), ...cautions(gap, this.project.work.page)].map((each) => h("p.caution", each)), other && button(`Try ${count(other.length, "letter")}`, recount, { class: "link" })),
      slot(shown.length > 0 && [heads(gap), list("Fills", view.detail, shown)]),
      h("div.row.under", slot(chosen && this.#letters(chosen)), slot(fills.length > FIRST_SHOWN && button(this.#all ? "Fewer fills" : "More fills", more, { class: "link" }))),
      view.detail.status("Searching"),
      slot(readings.length > 0 && section("Your readings", list("Your readings", view.ranking, readings))),
      slot(work.readings.length > 0 && view.ranking.status("Ranking")),
      slot(ranked && h("p.hint", `None of yours: ${probability(ranked.none_of_these)}. `, (readings.length > 1 || ranked.verdict === "undecided") && RANKINGS[ranked.verdict])),
      this.#decision(),
      slot(chosen?.citations.length > 0 && section(["Parallels for ", h("span.script", chosen.text)], citationList(chosen.citations, hole.language))),
      h(
        "div",
        { "data-key": hole.number },
        hole.extent.kind !== "lines" && form(add, field("A reading of your own: only the lost letters", scriptInput({ name: "reading", required: true, lang: hole.language })), h("button", "Rank")),
        reason(work.note, setNote),
      ),
      slot(hole.extent.kind !== "lines" && [
        folded("In the line", true, inTheLine(view, this.preview ?? work.fill), h("p.hint", room(gap, chosen))),
        folded("Length and ink", false, measuring(hole, work, (label, values) => this.#propose(label, values))),
        folded("Metre and page", false, pageOptions(this.project)),
      ]),
    ];
  }
}

function heads({ usual_line_length: usual, candidates }) {
  const measured = usual && candidates.some((each) => each.line_length);
  return h("p.heads", { "aria-hidden": "true" }, h("span", measured && `Line length (usually ${usual.toFixed(1)})`), h("span", "Probability"));
}

/** What the lines around say of the room in a gap. */
function room(gap, chosen) {
  const { space, usual_line_length: usual } = gap ?? {};
  return [
    "The counts are of letters. ",
    usual && chosen?.line_length && `In letter widths, this line is ${chosen.line_length.toFixed(1)} and a usual one ${usual.toFixed(1)}. `,
    space && `${space.lines ? `${space.lines} intact lines leave` : "The line length leaves"} room for ${space.loss.toFixed(1)} ± ${space.spread.toFixed(1)} letter widths.`,
  ];
}

/** Reasons to trust the figures less. They go into the report too. */
function cautions(gap, { metre }) {
  if (!gap) return [];
  const { miscounted: other, candidates } = gap;
  return [
    other && `Check the count: ${other.words}, of ${count(other.length, "letter")}, is far likelier (${probability(other.probability)}).`,
    gap.undetermined && `This looks like a ${gap.undetermined}, which language cannot determine.`,
    candidates.length > 0 && gap.seen && "This wording is in the training text, so the model may only be repeating an editor.",
    candidates.length > 0 && gap.unfamiliar && "This text is unlike the training text, and the figures are lowered to match.",
    candidates.length > 0 && metre && metre !== "verse" && !gap.scanned && `What survives of this line does not scan as ${metre}, so the metre was not used.`,
  ].filter(Boolean);
}

function limits(gap) {
  if (!gap) return [];
  const searched = gap.likeliest_letters || gap.miscounted || gap.scanned;
  const none = searched ? `No fill of this length ${gap.scanned ? "scans" : "makes a possible date"}.` : "No text adjoins this gap. Give it a length to have it restored.";
  return [
    gap.verdict === "too long" && "This loss is too long to restore. The limit is 35 letters.",
    gap.verdict === "no idea" && !gap.candidates.length && none,
    gap.rest && "This is a broken edge, so only the word beside the surviving text is restored. Give a length to have the whole.",
  ].filter(Boolean);
}
