// Sets a text in its lines, a page at a time, with marks in it and an apparatus at its foot.

import { h, redraw, slot } from "./dom.js";
import { pager } from "./parts.js";
import { clusters } from "./words.js";

const PAGE = { rows: 60, characters: 6000 };
const LONGEST_ROW = 3000;
const LONGEST_NUMBERED_TEXT = 12;
// In ems: a letter, and the longest line that is still worth keeping whole by setting it smaller.
const LETTER = { grc: 0.43, cop: 0.6 };
const WIDEST_FITTED = 42;

export class Edition {
  page = 0;

  constructor(source, rows, language) {
    // The server counts code points, and JavaScript halves of them.
    this.characters = /[\ud800-\udbff]/.test(source) ? [...source] : source;
    this.language = language;
    this.rows = rows.flatMap((row) => this.#pieces(row));
    this.pages = [[]];
    for (const row of this.rows) {
      const page = this.pages.at(-1);
      if (page.length >= PAGE.rows || row.end - page[0]?.start > PAGE.characters) this.pages.push([row]);
      else page.push(row);
    }
  }

  /** A whole book may be one line. */
  #pieces(row) {
    const pieces = [];
    for (let { start } = row; start < row.end || !pieces.length; start = pieces.at(-1).end) {
      let end = Math.min(row.end, start + LONGEST_ROW);
      for (let more = 0; end < row.end && (more++ < 80 ? this.characters[end] !== " " : /\p{M}/u.test(this.characters[end])); ) end++;
      pieces.push({ ...row, start, end, label: pieces.length ? "" : row.label });
    }
    return pieces;
  }

  slice(start, end) {
    const part = this.characters.slice(start, end);
    return typeof part === "string" ? part : part.join("");
  }

  turnTo(offset) {
    this.page = Math.max(0, this.pages.findLastIndex((rows) => rows[0]?.start <= offset));
  }

  /** Those of these spans that touch the open page. */
  onPage(spans) {
    const rows = this.pages[this.page];
    return rows.length ? spans.filter((each) => each.end >= rows[0].start && each.start <= rows.at(-1).end) : [];
  }

  /** A row's text and marks. Each mark has `start`, `end` and `draw(text, isFirstPiece)`. */
  line(row, marks) {
    const parts = [];
    let at = row.start;
    for (const mark of marks) {
      const within = mark.start === mark.end ? mark.start >= at && mark.start <= row.end : mark.end > at && mark.start < row.end;
      if (!within) continue;
      const [start, end] = [Math.max(at, mark.start), Math.min(row.end, mark.end)];
      parts.push(this.slice(at, start), mark.draw(this.slice(start, end), mark.start >= row.start));
      at = end;
    }
    return [...parts, this.slice(at, row.end)];
  }

  /** The width that nine lines in ten of a manuscript keep within. Paragraphs of prose are left to wrap. */
  #measure(rows) {
    const sizes = rows.filter((row) => row.kind === "text").map((row) => clusters(this.slice(row.start, Math.min(row.end, row.start + 200))).length);
    const width = sizes.sort((one, other) => one - other)[Math.floor(0.9 * sizes.length)] * LETTER[this.language];
    return width > 0 && width <= WIDEST_FITTED ? width : 1;
  }

  set(marks, { whole = false } = {}) {
    marks.sort((one, other) => one.start - other.start);
    const rows = whole ? this.rows : this.pages[this.page];
    const drawn = rows.map((row, at) => {
      if (row.kind === "heading") return h("p.title", { lang: "en" }, this.slice(row.start, row.end));
      // Editions number every fifth line. The others show their number when they are pointed at.
      const usual = this.rows.length <= LONGEST_NUMBERED_TEXT || !(row.label % 5) || rows[at - 1]?.kind !== "text";
      return h("p.line", h("span.number", { class: !usual && "quiet" }, row.label), h("span.words", this.line(row, marks)));
    });
    const turn = (page) => {
      this.page = page;
      document.querySelector(".leaf").scrollTo(0, 0);
      redraw();
    };
    return [slot(!whole && pager(this.page, this.pages.length, turn)), h("div.text", { lang: this.language, style: { "--measure": this.#measure(rows) } }, drawn)];
  }
}

/** A part of the text that can be chosen. Only the chosen one is a stop for the Tab key, and the arrows move on. */
export const markButton = (properties, current, ...children) =>
  h("button.mark", { type: "button", tabindex: current ? 0 : -1, "aria-current": current && "true", ...properties }, children);

const fillMark = (hole, { printed }) => ({ ...hole, draw: (_, first) => first && h("span.decided", printed) });

const correctionMark = ({ start, end, text }) => ({
  start,
  end,
  draw: (_, first) => first && h("span.decided", `⌈${text}⌉`),
});

/** The accepted fills and corrections, for a view that is not about them. */
export const fillMarks = ({ work }, holes) => holes.flatMap((hole) => (work.gaps[hole.number]?.fill ? [fillMark(hole, work.gaps[hole.number].fill)] : []));
export const correctionMarks = ({ work }) => Object.values(work.flags).filter((each) => each.text).map(correctionMark);

/** Notes, each with its `line` and `content`, in one paragraph as an edition has them. */
export function apparatus(notes) {
  const entries = notes.map(({ line, content }, at) => {
    const same = notes[at - 1]?.line === line;
    return [at > 0 && h("span.rule", same ? " | " : " ‖ "), h("span.entry", !same && h("b", `${line}\u00a0`), content)];
  });
  return slot(notes.length > 0 && h("p.apparatus", entries));
}
