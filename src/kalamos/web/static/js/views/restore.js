// Restore: the text with its gaps, and the best fill of each. gap.js has the margin.

import { corpus, restoration } from "../corpus.js";
import { h, redraw } from "../dom.js";
import { apparatus, correctionMarks, markButton } from "../edition.js";
import { beside, button, spread } from "../parts.js";
import { Query } from "../query.js";
import { count, probability, sameReading } from "../words.js";
import { GapPanel } from "./gap.js";

// Characters on each side of a gap that the model may read, and the gaps that are worked out ahead of all others.
const REACH = 300;
const NEAREST = 8;
const LIKELY = 0.8;

/** The first parallel of a fill, as an apparatus cites it. */
function compare({ citations = [] }) {
  const first = citations.find((each) => !each.restored) ?? citations[0];
  return first && [h("i", " cf. "), `${first.source.name}, ${first.place.replace("line ", "")}`, first.restored && h("i", ` (${restoration(first)})`)];
}

export class RestoreView {
  static needsEdition = true;
  /** By a gap's number: its result, and the decisions that this rests on. */
  #found = new Map();
  #bases = new WeakMap();
  #asked = new Map();
  near = new Query();
  far = new Query();
  detail = new Query();
  ranking = new Query();

  constructor(bench) {
    Object.assign(this, { project: bench.project, edition: bench.edition, holes: bench.layout.gaps });
    this.panel = new GapPanel(this);
    this.hole = this.holes.find((hole) => !this.work(hole).fill && hole.extent.kind !== "lines") ?? this.holes[0];
    if (this.hole) this.edition.turnTo(this.hole.start);
  }

  work(hole) {
    return { length: null, traces: [], readings: [], vetoed: [], note: "", fill: null, ...this.project.work.gaps[hole.number] };
  }

  /** What is decided around a gap. When that changes, the gap is worked out again. */
  basis(hole) {
    const { work } = this.project;
    if (!this.#bases.has(work)) this.#bases.set(work, new Map());
    const bases = this.#bases.get(work);
    if (!bases.has(hole)) {
      const close = (other) => other && other.end > hole.start - REACH && other.start < hole.end + REACH;
      let first = hole.number - 1;
      while (close(this.holes[first - 1])) first--;
      const around = [];
      for (let at = first; close(this.holes[at]); at++) {
        const { fill, length, traces } = this.work(this.holes[at]);
        around.push([at !== hole.number - 1 && fill?.text, length, traces]);
      }
      const corrections = Object.values(work.flags).filter((each) => each.text && close(each));
      bases.set(hole, JSON.stringify([around, corrections.map((each) => each.text), work.page]));
    }
    return `${bases.get(hole)} ${work.corpus && corpus.changes}`;
  }

  /** A gap's result, if it is up to date. */
  result(hole) {
    const found = this.#found.get(hole.number);
    return found?.basis === this.basis(hole) ? found : undefined;
  }

  note(hole, basis, gap, alone) {
    if (basis === this.basis(hole) && (alone || !this.result(hole))) this.#found.set(hole.number, { basis, gap });
  }

  /** The best fill that is not vetoed. */
  best(hole) {
    const { vetoed } = this.work(hole);
    return this.result(hole)?.gap?.candidates.find((each) => !vetoed.some(sameReading(each)));
  }

  #refresh() {
    const waiting = this.holes.filter((hole) => hole !== this.hole && !this.work(hole).fill && !this.result(hole));
    const isNear = (hole) => Math.abs(hole.number - this.hole.number) <= NEAREST;
    for (const [query, holes] of [[this.near, waiting.filter(isNear)], [this.far, waiting.filter((hole) => !isNear(hole))]]) {
      const halted = query.state === "cancelled" || (query.state === "failed" && this.#asked.get(query) === this.project.work);
      if (query.running || halted || !holes.length) continue;
      const bases = new Map(holes.map((hole) => [hole.number, this.basis(hole)]));
      const onEvent = ({ gap }) => this.note(this.holes[gap.number - 1], bases.get(gap.number), gap);
      const onResult = () => holes.forEach((hole) => this.note(hole, bases.get(hole.number), null));
      // A gap that is asked for alone would take the place of the chosen one in the server's memory.
      const gaps = holes.length > 1 ? [...bases.keys()] : [...bases.keys(), this.hole.number];
      this.#asked.set(query, this.project.work);
      query.want(Math.random(), "restore", { work: this.project.asked, options: { gaps } }, { onEvent, onResult });
    }
  }

  choose(hole) {
    this.hole = hole;
    this.edition.turnTo(hole.start);
    redraw();
  }

  move(by) {
    if (this.hole) this.choose(beside(this.holes, this.hole, by));
  }

  accept() {
    this.panel.accept();
  }

  reject() {
    this.panel.veto();
  }

  #mark(hole) {
    const { fill } = this.work(hole);
    const current = hole === this.hole;
    const shown = (current && this.panel.preview) || fill;
    const state = shown && shown !== fill ? "tried" : fill ? "decided" : hole.extent.kind === "lines" ? "lines" : "open";
    const draw = (sign, first) => {
      if (!first) return !shown && sign;
      const said = `Gap ${hole.number}, ${fill ? `filled with ${fill.text.trim()}` : "open"}`;
      const properties = { class: ["gap", state], "data-key": `gap ${hole.number}`, "data-number": hole.number, "aria-label": said, onclick: () => this.choose(hole) };
      return markButton(properties, current, shown?.printed ?? (sign || "…"));
    };
    return { ...hole, draw };
  }

  #note(hole) {
    const { fill } = this.work(hole);
    const [best, gap] = [this.best(hole), this.result(hole)?.gap];
    if (fill) return [h("span.script", fill.words), h("i", fill.own ? " supplevi " : " Kalamos, accepted "), probability(fill.probability), compare(fill)];
    const other = gap?.miscounted;
    const recount = other && [h("i", `, but with ${count(other.length, "letter")} `), h("span.script", other.words), ` ${probability(other.probability)}`];
    if (!best) return gap && hole.extent.kind !== "lines" && [this.edition.slice(hole.start, hole.end), " ", h("i", gap.verdict), recount];
    const doubt = best.probability >= LIKELY ? "" : best.probability >= 0.3 ? "fort. " : "e.g. ";
    return [h("i", doubt), h("span.script", best.words), ` ${probability(best.probability)}`, gap.undetermined && h("i", ` (a ${gap.undetermined})`), compare(best), recount];
  }

  #summary() {
    const likely = this.holes.filter((hole) => !this.work(hole).fill && this.best(hole)?.probability >= LIKELY);
    const accept = () => {
      const pairs = likely.map((hole) => [hole, this.panel.fillOf(hole, this.result(hole).gap, this.best(hole))]);
      const changes = () => pairs.map(([hole, fill]) => [["gaps", hole.number], { ...this.work(hole), fill }]);
      this.project.propose(`Accepted ${count(likely.length, "likely fill")}`, changes);
    };
    const done = this.holes.filter((hole) => this.work(hole).fill).length;
    return h(
      "div.row.summary",
      h("span", `${done} of ${count(this.holes.length, "gap")} filled`),
      button(`Accept ${count(likely.length, "likely fill")}`, accept, { disabled: !likely.length || !this.detail.result, title: "Those with a probability of 0.8 or more" }),
    );
  }

  draw() {
    const margin = this.hole
      ? this.panel.draw()
      : [h("h2", "No gaps"), h("p", "This text has no gap. Under Text, mark a hole with one dot for each lost letter, as in [....].")];
    if (this.hole) this.#refresh();
    const holes = this.edition.onPage(this.holes);
    const notes = holes.map((hole) => ({ line: hole.line, content: this.#note(hole) })).filter((each) => each.content);
    return spread(
      [
        this.far.status("Restoring the other gaps"),
        this.edition.set([...holes.map((hole) => this.#mark(hole)), ...this.edition.onPage(correctionMarks(this.project))]),
        apparatus(notes),
        this.hole && this.#summary(),
        this.near.status("Restoring the gaps nearby"),
      ],
      margin,
    );
  }
}
