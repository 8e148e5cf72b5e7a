// The open project: its work, the steps to undo and redo, and its saving. web/page/work.py has the records.

import { redraw } from "./dom.js";
import { tell, warn } from "./notices.js";
import { ask } from "./server.js";

const MOST_STEPS = 300;
const LONGEST_HISTORY = 2_000_000;
const WHILE_TYPING = 300;
const BEFORE_RETRY = 2000;

const valueAt = (work, [section, key]) => (key === undefined ? work[section] : work[section][key]) ?? null;

function applied(work, changes, side) {
  const next = { ...work };
  for (const { path: [section, key], [side]: value } of changes) {
    if (key === undefined) next[section] = value;
    else {
      if (next[section] === work[section]) next[section] = { ...work[section] };
      if (value === null) delete next[section][key];
      else next[section][key] = value;
    }
  }
  return next;
}

export class Project {
  /** "saved", "saving", "failed" or "conflict". */
  saving = "saved";
  #unsaved = false;
  #busy = false;
  #timer;
  #proposals = Promise.resolve();

  static async open(id) {
    const { project, revision } = await ask(`projects/${encodeURIComponent(id)}`, undefined, { method: "GET" });
    return Object.assign(new Project(), project, { id, revision });
  }

  get record() {
    return { name: this.name, work: this.work, done: this.done, undone: this.undone, draft: this.draft };
  }

  /** The work as a task needs it. */
  get asked() {
    return { ...this.work, earlier: [] };
  }

  /** What says which text this is, and how it is read. */
  get text() {
    return [this.work.text, this.work.source_format, this.work.language];
  }

  /** The same, with the decisions that are written into it. */
  get edited() {
    const chosen = (records, text) => Object.entries(records).flatMap(([key, each]) => (text(each) ? [key, text(each)] : []));
    return [this.text, chosen(this.work.gaps, (each) => each.fill?.text), chosen(this.work.flags, (each) => each.text)];
  }

  #changes(pairs) {
    return pairs
      .map(([path, after]) => ({ path: path.map(String), before: valueAt(this.work, path), after: after ?? null }))
      .filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after));
  }

  /** One step. Each pair is a path in the work and its new value. While `typing`, steps of one label are joined. */
  change(label, pairs, { typing = false } = {}) {
    const changes = this.#changes(pairs);
    if (!changes.length) return redraw();
    this.work = applied(this.work, changes, "after");
    const last = this.done.at(-1);
    if (typing && last?.label === label && String(last.changes[0].path) === String(changes[0].path)) {
      last.changes[0].after = changes[0].after;
    } else this.done = [...this.done.slice(1 - MOST_STEPS), { label: label.slice(0, 200), changes }];
    while (!typing && this.done.length > 1 && JSON.stringify(this.done).length > LONGEST_HISTORY) this.done.shift();
    this.undone = [];
    this.save({ typing });
  }

  /** A step that is taken only if the server finds the text sound with it. `pairs` gives them when their turn comes. */
  propose(label, pairs) {
    const attempt = async () => {
      const { text } = this.work;
      await ask("check", { work: applied(this.asked, this.#changes(pairs()), "after") });
      if (text !== this.work.text) return false;
      this.change(label, pairs());
      tell(label);
      return true;
    };
    return (this.#proposals = this.#proposals.then(attempt).catch(warn));
  }

  /** A step to work that the server has carried over to another text. */
  replaceWork(label, work) {
    this.change(label, Object.entries(work).map(([section, value]) => [[section], value]));
  }

  setting(task, usual) {
    return { ...usual, ...this.work.settings[task] };
  }

  set(task, values) {
    this.change("Changed the options", [[["settings", task], { ...this.work.settings[task], ...values }]]);
  }

  undo() {
    this.#move(this.done, this.undone, "before", "Undone");
  }

  redo() {
    this.#move(this.undone, this.done, "after", "Redone");
  }

  #move(from, to, side, word) {
    const step = from.pop();
    if (!step) return;
    to.push(step);
    this.work = applied(this.work, step.changes, side);
    tell(`${word}: ${step.label}`);
    this.save();
  }

  save({ typing = false } = {}) {
    this.#unsaved = true;
    if (this.saving === "saved") this.saving = "saving";
    clearTimeout(this.#timer);
    if (typing) this.#timer = setTimeout(() => this.#write(), WHILE_TYPING);
    else this.#write();
    redraw();
  }

  async #write() {
    if (this.#busy || !this.#unsaved || this.saving === "conflict") return;
    [this.#busy, this.#unsaved] = [true, false];
    try {
      this.revision = await ask(`projects/${this.id}?revision=${this.revision}`, this.record, { method: "PUT" });
      this.saving = this.#unsaved ? "saving" : "saved";
    } catch (error) {
      [this.saving, this.cause, this.#unsaved] = [error.status === 409 ? "conflict" : "failed", error.message, true];
    }
    this.#busy = false;
    this.#timer = setTimeout(() => this.#write(), this.saving === "failed" ? BEFORE_RETRY : 0);
    redraw();
  }
}
