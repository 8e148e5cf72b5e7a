// The margin of Annotate: all that is said of one word, and the forms that correct it.

import { h, slot } from "../dom.js";
import { warn } from "../notices.js";
import { bar, button, field, form, scriptInput, section, select, stepper } from "../parts.js";
import { maker } from "../words.js";

export const groupKey = ({ at, skip }) => `@${at}+${skip}`;

export function lemmaLink({ lemma, pos }, properties) {
  if (!lemma || ["PUNCT", "UNKNOWN", "FM"].includes(pos)) return h("span.lemma", lemma);
  const href = `https://coptic-dictionary.org/results.cgi?quick_search=${encodeURIComponent(lemma)}`;
  return h("a.lemma", { href, target: "_blank", rel: "noopener noreferrer", title: "Look it up in the Coptic Dictionary Online", ...properties }, lemma);
}

// A space within a word, as in a lacuna, divides nothing.
const bare = (word) => word.original.replaceAll(" ", "");
const letters = (words) => words.map(bare).join("");
const piped = (groups) => groups.map((group) => group.words.map(bare).join("|")).join(" ");
const tagged = (groups) => groups.map((group) => group.words.map((word) => `${word.norm} ${word.pos} ${word.relation}`).join(" | ")).join(" ‖ ");

export class WordPanel {
  constructor(view) {
    Object.assign(this, { view, project: view.project });
  }

  /** The groups that are corrected together with this one, the record of that, and the group after them. */
  #unit(group, sentence) {
    const at = this.view.sentences.indexOf(sentence);
    const near = this.view.sentences.slice(Math.max(0, at - 1), at + 2).flatMap((each) => each.groups);
    const recordOf = (each) => {
      const record = this.project.work.groups[groupKey(each)];
      return record && letters(record.words).startsWith(letters(each.words)) ? record : undefined;
    };
    const first = near.find((each) => each.start <= group.start && each.start + (recordOf(each)?.size ?? 0) > group.start) ?? group;
    const record = recordOf(first);
    const groups = near.filter((each) => each === first || (each.start > first.start && each.start < first.start + (record?.size ?? 0)));
    return { groups, record, next: near[near.indexOf(groups.at(-1)) + 1] };
  }

  /** The words of a unit as a correction has them. Those that share a letter need their norms. */
  #words({ groups, record }) {
    const words = groups.flatMap((group) => group.words);
    const shared = (at) => !words[at].original || words[at + 1]?.original === "";
    return record?.words ?? words.map((word, at) => ({ original: word.original, begins_group: word === word.group.words[0], norm: shared(at) ? word.norm : null }));
  }

  #correct(label, units, words) {
    const groups = units.flatMap((unit) => unit.groups);
    const [first, last] = [groups[0], groups.at(-1)];
    const was = units.map((unit) => unit.record?.was ?? tagged(unit.groups)).join(" ‖ ");
    const record = { at: first.at, skip: first.skip, size: last.start + last.size - first.start, words, was, ...maker(this.view.query.result) };
    this.project.change(label, [...units.slice(1).map((unit) => [["groups", groupKey(unit.groups[0])], null]), [["groups", groupKey(first)], record]]);
  }

  #divide(unit, typed) {
    const old = this.#words(unit);
    const words = typed.trim().split(/\s+/).flatMap((group) => group.split("|").map((original, at) => ({ original, begins_group: !at })));
    if (letters(words) !== letters(old)) return warn(`The words must spell ${letters(old)}. To change a letter, edit the text.`);
    // What is said of a word stays if the word does.
    const kept = words.map((word, at) => ({ ...old.find((each, place) => bare(each) === word.original && letters(old.slice(0, place)) === letters(words.slice(0, at))), ...word }));
    if (kept.some((each) => (!each.original && !each.norm) || /^\p{M}/u.test(each.original))) return warn("Each word needs a letter, and a stroke or dot stays with its letter.");
    this.#correct(`Divided ${typed}`, [unit], kept);
  }

  #join(unit) {
    const next = this.#unit(unit.next, unit.next.words[0].sentence);
    const [first, ...rest] = this.#words(next);
    this.#correct(`Joined ${piped(unit.groups)} to the next group`, [unit, next], [...this.#words(unit), { ...first, begins_group: false }, ...rest]);
  }

  #retag(unit, word, values) {
    const changed = Object.fromEntries(Object.entries(values).filter(([name, value]) => value.trim() !== (word[name] ?? "")).map(([name, value]) => [name, value.trim() || null]));
    if (Object.keys(changed).length) this.#say(`Corrected ${word.original}`, unit, word, changed);
  }

  #say(label, unit, word, values) {
    const place = unit.groups.flatMap((group) => group.words).indexOf(word);
    this.#correct(label, [unit], this.#words(unit).map((each, at) => (at === place ? { ...each, ...values } : each)));
  }

  #link(unit, word, { head, relation }) {
    const { words } = word.sentence;
    const number = words.indexOf(word) + 1;
    for (let above = +head; above; above = words[above - 1]?.head) {
      if (above === number) return warn("That word depends on this one. Give it another head first, or make it the root.");
    }
    const link = +head ? { distance: head - number, head: words[head - 1].original, relation } : { distance: 0, head: word.original, relation: "root" };
    this.#say(`Attached ${word.original}`, unit, word, { link });
  }

  draw(word) {
    const { view } = this;
    const { sentence } = word;
    const [unit, place, disabled] = [this.#unit(word.group, sentence), sentence.words.indexOf(word), !view.query.done];
    const script = (text) => text && h("span.script", { lang: "cop" }, text);
    const within = (spans) => spans.filter((each) => each.first <= place && place <= each.last);
    const facts = [
      ["Lemma", word.lemma && script(lemmaLink(word))],
      ["Morphs", script(word.morphs?.join("-"))],
      ["Tag", [...new Set([word.pos, word.upos, word.features?.replaceAll("|", ", ")])].filter(Boolean).join(", ")],
      ["Origin", word.origin],
      ["Syntax", word.head ? [word.relation, " of ", script(sentence.words[word.head - 1]?.norm)] : word.relation],
      ["Entity", within(sentence.entities).map((each) => each.type + (each.identity ? ` (${each.identity})` : "")).reverse().join(", within ")],
      ["Phrase", script(within(sentence.multiwords)[0]?.text)],
      ["Confidence", [bar(word.confidence), word.doubt && h("span.remarks", `least sure: ${word.doubt}`)]],
    ];
    const choices = (name, own) => [...new Set([...(view.query.result?.[name] ?? []), own])].map((each) => [each, each]);
    const heads = sentence.words.map((each, at) => [at + 1, `${each.norm} (${at + 1})`]).filter((_, at) => at !== place);
    const withdraw = () => this.project.change("Withdrew a correction", [[["groups", groupKey(unit.groups[0])], null]]);
    return [
      stepper(script(word.original || word.norm), "doubtful word", (by) => view.next(by)),
      h("dl.facts", facts.filter(([, value]) => value).map(([name, value]) => [h("dt", name), h("dd", value)])),
      section(
        "Correct it",
        h(
          "div",
          { "data-key": `${word.group.start} ${place}` },
          form(({ words }) => this.#divide(unit, words), field("Division: | between words, a space between groups", scriptInput({ name: "words", value: piped(unit.groups), required: true, maxlength: 300 })), h("button", { disabled }, "Divide")),
          form(
            (values) => this.#retag(unit, word, values),
            field("Tag", select(choices("tags", word.pos), word.pos, null, { name: "pos" })),
            field("Norm", scriptInput({ name: "norm", value: word.norm })),
            field("Lemma", scriptInput({ name: "lemma", value: word.lemma })),
            h("button", { disabled }, "Correct"),
          ),
          form(
            (values) => this.#link(unit, word, values),
            field("Depends on", select([[0, "nothing: the root"], ...heads], word.head, null, { name: "head", class: "script" })),
            field("As", select(choices("relations", word.relation), word.relation, null, { name: "relation" })),
            h("button", { disabled }, "Attach"),
          ),
        ),
        h("div.row", button("Join to the next group", () => this.#join(unit), { disabled: disabled || !unit.next }), slot(unit.record && button("Withdraw my correction", withdraw))),
        h("p.hint", "The later layers are then worked out again, on what you have said."),
      ),
    ];
  }
}
