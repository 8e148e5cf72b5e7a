// Emend: the suspect words, shaded by tier, and a list to work through.

import { citationList, corpus, recorded, support } from "../corpus.js";
import { h, redraw, slot } from "../dom.js";
import { apparatus, fillMarks, markButton } from "../edition.js";
import { bar, beside, button, checkbox, choice, field, folded, form, grade, reason, scriptInput, section, select, spread, stepper } from "../parts.js";
import { Query } from "../query.js";
import { capital, count, maker, oneLine, probability } from "../words.js";

const USUAL = { costs: "learned", error_rate: 0.005, every_word: false };
const RATES = [[0.001, "1 word in 1,000"], [0.005, "1 word in 200"], [0.03, "1 word in 33"], [0.1, "1 word in 10"]];
const GREEK_COSTS = { learned: "as the text suggests", papyri: "papyri", majuscules: "majuscules", minuscules: "minuscules" };
const LISTED = 40;
const CAUSES = [
  [/itacism|same sound|β\/υ|assimilation/, "the scribe may have written what he heard"],
  [/confusion/, "the scribe may have misread a letter"],
  [/haplography/, "the scribe may have written once what stood twice"],
  [/dittography|doubled/, "the scribe may have written twice what stood once"],
  [/transposition/, "the scribe may have changed the order of letters"],
  [/division/, "the words may be wrongly divided"],
  [/dropped word/, "a short word may have fallen out"],
  [/accent/, "another word has the same letters"],
  [/ending/, "another ending fits better"],
];

function why(flag) {
  const [best] = flag.suggestions;
  const cause = CAUSES.find(([pattern]) => pattern.test(best.operation))?.[1] ?? "a word that differs little fits better";
  const odds = Number((1 / flag.ratio).toPrecision(2));
  const times = odds > 1e6 ? "over a million" : odds.toLocaleString("en");
  const network = odds >= 2 ? `Here the network finds ${best.text} ${times} times as likely.` : `The network alone does not favour ${best.text}: the flag rests on ${best.citations?.length ? "its parallels" : "the word list"} and the kind of slip.`;
  return `${flag.kind === "spelling" ? "A matter of spelling" : "It may change the sense"}: ${cause}. ${network}`;
}

const kept = (flag) => ({ ...flag, suggestions: flag.suggestions.map((each) => ({ ...each, citations: recorded(each.citations) })) });

export class EmendView {
  static needsEdition = true;
  query = new Query();
  #early = [];
  #start = null;
  #chosen = 0;

  constructor(bench) {
    Object.assign(this, { project: bench.project, edition: bench.edition, layout: bench.layout });
  }

  /** Most suspect first. One that is decided stays, even if other options no longer find it. */
  get flags() {
    const found = this.query.done ? this.query.result.flags : this.#early;
    const decided = Object.values(this.project.work.flags).filter((each) => each.verdict);
    const free = found.filter((flag) => !decided.some((each) => each.start < flag.end && flag.start < each.end));
    return [...free, ...decided].sort((one, other) => other.probability - one.probability || one.start - other.start);
  }

  get flag() {
    const { flags } = this;
    return flags.find((each) => each.start === this.#start) ?? flags.find((each) => !each.verdict) ?? flags[0];
  }

  choose(flag) {
    [this.#start, this.#chosen] = [flag.start, Math.max(0, flag.suggestions.findIndex((each) => each.text === flag.text))];
    this.edition.turnTo(flag.start);
    redraw();
  }

  move(by) {
    if (this.flag) this.choose(beside(this.flags, this.flag, by));
  }

  #noteOf(flag) {
    return this.project.work.flags[flag.start]?.note ?? "";
  }

  async #decide(label, values) {
    const { flag, project } = this;
    if (!flag || !(this.query.done || flag.verdict)) return false;
    const made = flag.verdict ? {} : { ...maker(this.query.result), costs: this.query.result.costs, error_rate: this.query.result.error_rate };
    const record = () => ({ ...kept(flag), ...made, text: null, own: false, note: this.#noteOf(flag), ...values });
    if (!(await project.propose(label, () => [[["flags", flag.start], record()]]))) return false;
    const { flags } = this;
    const at = flags.findIndex((each) => each.start === flag.start);
    this.choose((values.verdict && [...flags.slice(at), ...flags].find((each) => !each.verdict)) || flags[at] || flag);
    return true;
  }

  accept() {
    const { text, operation, probability: share } = this.flag?.suggestions[this.#chosen] ?? {};
    if (text) this.#decide(`Corrected ${this.flag.word} to ${text}`, { verdict: "accepted", text, operation, share });
  }

  reject() {
    this.#decide(`Kept ${this.flag?.word}`, { verdict: "dismissed" });
  }

  #mark(flag, current) {
    const draw = (text, first) => {
      if (!first) return !flag.text && h("span.flag", { class: flag.verdict ?? flag.tier }, text);
      const shown = flag.text ? `⌈${flag.text}⌉` : text;
      const properties = { class: ["flag", flag.verdict ?? flag.tier], "data-key": `flag ${flag.start}`, "aria-label": `${shown}, ${flag.verdict ?? flag.tier}`, onclick: () => this.choose(flag) };
      return markButton(properties, current, shown);
    };
    return { start: flag.start, end: flag.end, draw };
  }

  #note(flag) {
    const word = h("span.script", oneLine(flag.word));
    if (flag.text) return [h("span.script", flag.text), h("i", flag.own ? " correxi: " : " Kalamos, accepted: "), word, h("i", " cod.")];
    return [word, "] ", flag.tier !== "likely" && h("i", "fort. "), h("span.script", flag.suggestions[0].text), ` ${probability(flag.probability)}`];
  }

  #card(flag, flags) {
    const [ready, chosen] = [this.query.done || Boolean(flag.verdict), flag.suggestions[this.#chosen]];
    const suggestion = (each, at) =>
      choice(
        "correction",
        at === this.#chosen,
        () => ((this.#chosen = at), redraw()),
        { class: each.text === flag.text && "accepted" },
        h("span.reading", h("span.script", { lang: flag.language }, each.text), h("span.remarks", [each.operation, support(each.citations), !each.attested && "unattested", each.text === flag.text && "accepted"].filter(Boolean).join(", "))),
        bar(each.probability),
      );
    const own = ({ text }) => this.#decide(`Corrected ${flag.word} to ${text}`, { verdict: "accepted", text: text.trim(), own: true, operation: "by the editor", share: null });
    const setNote = (note) => this.project.change(`Noted a reason for ${flag.word}`, [[["flags", flag.start], { ...kept(flag), note }]], { typing: true });
    return [
      stepper([h("span.script", { lang: flag.language }, oneLine(flag.word)), h("span.hint", ` ${flags.indexOf(flag) + 1} of ${flags.length}`)], "flag", (by) => this.move(by)),
      h("p.about", h("span", `${capital(flag.place)}: miscopied with a probability of ${probability(flag.probability)}`), grade(flag.tier)),
      h("p.why", why(flag)),
      h("div.choices", { role: "radiogroup", "aria-label": "Corrections" }, flag.suggestions.map(suggestion)),
      h("p.hint", ready ? "Each figure is the share of that correction, if the word is wrong." : "The figures may still fall. You can decide once the whole text is weighed."),
      h(
        "div.row.decision",
        button("Accept", () => this.accept(), { class: "main", disabled: !ready || chosen?.text === flag.text, title: "A" }),
        button("Dismiss", () => this.reject(), { disabled: !ready || flag.verdict === "dismissed", title: "X" }),
        slot(flag.verdict && button("Reopen", () => this.#decide(`Reopened ${flag.word}`, { verdict: null }))),
      ),
      slot(chosen?.citations?.length > 0 && section(["Parallels for ", h("span.script", chosen.text)], citationList(chosen.citations, flag.language))),
      h("div", { "data-key": flag.start }, form(own, field("A correction of your own", scriptInput({ name: "text", required: true, pattern: ".*\\S.*" })), h("button", { disabled: !ready }, "Correct")), reason(this.#noteOf(flag), setNote)),
    ];
  }

  #list(flags, current) {
    const first = Math.floor(flags.indexOf(current) / LISTED) * LISTED;
    const item = (flag) =>
      h(
        "li",
        h(
          "button",
          { onclick: () => this.choose(flag), "aria-current": flag === current && "true", class: flag.verdict },
          h("span.hint", flag.line),
          h("span.script", oneLine(flag.word), " → ", flag.text ?? flag.suggestions[0].text),
          flag.verdict ? h("i", flag.verdict) : grade(flag.tier),
          h("span.figure", probability(flag.probability)),
        ),
      );
    const rest = flags[first + LISTED];
    return section(
      `${flags.filter((each) => each.verdict).length} of ${count(flags.length, "flag")} decided`,
      h("ol.worklist", flags.slice(first, first + LISTED).map(item)),
      rest && button("Further flags", () => this.choose(rest), { class: "link" }),
    );
  }

  #options(options) {
    const set = (values) => this.project.set("emend", values);
    return folded(
      "Options",
      false,
      h(
        "div.row",
        field("The scribe errs in", select(RATES, options.error_rate, (rate) => set({ error_rate: +rate }))),
        this.layout.languages.includes("grc") && field("Slips as in", select(GREEK_COSTS, options.costs, (costs) => set({ costs }))),
      ),
      checkbox("Weigh every word, which takes about twenty times as long", options.every_word, (every_word) => set({ every_word })),
    );
  }

  draw() {
    const { project, edition, query } = this;
    const options = project.setting("emend", USUAL);
    const [onStart, onEvent] = [() => (this.#early = []), ({ flag }) => this.#early.push(flag)];
    query.want([project.text, options, project.work.corpus && corpus.changes], "emend", { work: project.asked, options }, { onStart, onEvent, onResult: () => this.#start === null && this.flag && this.choose(this.flag) });
    const { flags, flag } = this;
    const shown = edition.onPage(flags).sort((one, other) => one.start - other.start);
    const notes = shown.filter((each) => each.verdict !== "dismissed").map((each) => ({ line: each.line, content: this.#note(each) }));
    const none = query.done && [h("h2", "No flags"), h("p", `None of the ${count(query.result.words, "word")} examined is suspect. An error that leaves a good text is mostly not found.`)];
    const key = h("p.key", ["likely", "possible", "faint"].map((tier) => h("span.flag", { class: tier }, tier)));
    return spread(
      [query.status("Looking for slips"), edition.set([...shown.map((each) => this.#mark(each, each === flag)), ...fillMarks(project, edition.onPage(this.layout.gaps))]), apparatus(notes), key],
      [h("div", flag ? this.#card(flag, flags) : none), slot(flag && this.#list(flags, flag)), this.#options(options)],
    );
  }
}
