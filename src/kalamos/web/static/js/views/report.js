// The report: every decision with its probability and what made it, to print and to cite.

import { citationList } from "../corpus.js";
import { h } from "../dom.js";
import { correctionMarks, fillMarks } from "../edition.js";
import { button } from "../parts.js";
import { count, extent, oneLine, probability, today, trace } from "../words.js";
import { pageSettings } from "./page.js";

const LONGEST_PRINTED = 400;

/** The work on gaps and flags in the order of the text, each with all that the report says of it. */
export function records({ work }, holes, edition) {
  const said = (each) => each && (each.fill || each.note || each.length || each.traces?.length || each.vetoed?.length || each.readings?.length);
  const gaps = holes.filter((hole) => said(work.gaps[hole.number])).map((hole) => ({ ...work.gaps[hole.number], place: hole.place, sign: edition.slice(hole.start, hole.end) }));
  return { gaps, flags: Object.values(work.flags).filter((each) => each.verdict || each.note).sort((one, other) => one.start - other.start) };
}

const cited = (place) => place.replace("line ", "");
const script = (text) => h("span.script", text);
const readings = (label, list = []) => list.length > 0 && h("p", h("i", `${label} `), list.map((each, at) => [at > 0 && ", ", script(each.text ?? each), each.text && ` ${probability(each.probability)}`]));
const remark = (label, text) => text && h("p", h("i", `${label} `), text);

const parallels = (citations = []) => citations.length > 0 && [h("p", h("i", "Parallels:")), citationList(citations)];

function table(title, heads, rows) {
  if (!rows.length) return null;
  const row = (cells) => h("tr", cells.map((each) => h("td", each)));
  return [h("h3", title), h("table", h("thead", h("tr", heads.map((each) => h("th", { scope: "col" }, each)))), h("tbody", rows.map(row)))];
}

function gapRow({ place, sign, fill, length, traces = [], vetoed, readings: own = [], note }) {
  const source = fill && (fill.own ? "the editor’s reading" : `the model’s fill no. ${fill.rank}`);
  const unranked = own.filter((text) => text !== fill?.text.trim() && !fill?.ranked?.some((each) => each.text === text));
  return [
    cited(place),
    script(sign),
    fill ? [script(fill.words), h("p.hint", source)] : h("i", "left open"),
    fill && probability(fill.probability),
    [
      remark("Reason:", note),
      remark("Measured as", length && extent(length)),
      remark("Ink:", traces.map(trace).join("; ")),
      remark("Does not fit:", fill?.misfit),
      remark("Lines:", pageSettings(fill?.page)),
      remark("Caution:", fill?.cautions?.join(" ")),
      parallels(fill?.citations),
      readings("Rivals:", fill?.rivals),
      readings("The editor also tried", [...(fill?.ranked ?? []), ...unranked]),
      readings("Vetoed:", vetoed),
    ],
  ];
}

function flagRow({ place, word, text, own, verdict, probability: chance, operation, share, suggestions, note }) {
  const source = own ? "the editor’s correction" : `${operation}; share ${probability(share)}`;
  const others = suggestions.filter((each) => each.text !== text).slice(0, 3);
  return [
    cited(place),
    script(oneLine(word)),
    text ? [script(text), h("p.hint", source)] : h("i", verdict ? "kept" : "undecided"),
    probability(chance),
    [remark("Reason:", note), parallels(suggestions.find((each) => each.text === text)?.citations), readings("Proposed, with their shares:", others)],
  ];
}

function divisionPart({ marks, punctuation, choices, doubts }) {
  const added = ["Word division", marks && "marks", punctuation && "punctuation"].filter(Boolean).join(", ");
  const rows = choices.map((each) => [each.line, script(each.reading), script(each.alternative), probability(each.probability)]);
  return [
    h("h3", "Division"),
    h("p", `${added} by the model. Of ${count(doubts, "uncertain choice")} the editor overruled ${choices.length}.`),
    table("Choices overruled", ["Line", "Read", "Rather than", "Probability"], rows),
  ];
}

const linked = ({ distance, relation, head }) => (distance ? `${relation} of ${head}` : "root");

function groupRow({ was, words }) {
  const said = (word) => [word.original, word.norm && `norm ${word.norm}`, word.pos, word.lemma && `lemma ${word.lemma}`, word.link && linked(word.link)].filter(Boolean).join(" ");
  return [script(was), script(words.map((word, at) => (at ? (word.begins_group ? " ‖ " : " | ") : "") + said(word)).join(""))];
}

/** Each version and model that a decision rests on. */
function makers(made) {
  const name = ({ version, model, model_hash, corpus }) => `Kalamos ${version}, model ${model}${model_hash ? ` (${model_hash})` : ""}${corpus ? `, with the editor’s corpus ${corpus}` : ""}`;
  return [...new Set(made.filter((each) => each?.version).map(name))];
}

export class ReportView {
  constructor(bench) {
    Object.assign(this, { project: bench.project, layout: bench.layout, edition: bench.edition });
  }

  draw() {
    const { project, layout, edition } = this;
    const { earlier, text } = project.work;
    const parts = [...earlier, records(project, layout.gaps, edition)];
    const [gaps, flags, divisions] = ["gaps", "flags", "division"].map((name) => parts.flatMap((each) => each[name] ?? []));
    const groups = Object.values(project.work.groups).sort((one, other) => one.at - other.at);
    const made = makers([...gaps.map((each) => each.fill), ...flags, ...divisions, ...groups]);
    const rates = [...new Set(flags.filter((each) => each.costs).map((each) => `costs “${each.costs}” and an error rate of ${each.error_rate}`))];
    const printed = edition.rows.length > 0 && edition.rows.length <= LONGEST_PRINTED;
    return h(
      "div.column.report",
      h("div.row.screen", button("Print, or save as PDF", () => print(), { class: "main" })),
      h("p.motto", "Report of editorial decisions"),
      h("h2.script", project.name),
      printed && edition.set([...fillMarks(project, layout.gaps), ...correctionMarks(project)], { whole: true }),
      !(gaps.length + flags.length + divisions.length + groups.length) && h("p.hint", "Nothing is decided yet."),
      table("Restorations", ["Line", "Gap", "Reading", "Probability", "Evidence"], gaps.map(gapRow)),
      table("Suspect words", ["Line", "Written", "Decision", "Probability of error", "Evidence"], flags.map(flagRow)),
      divisions.map(divisionPart),
      table("Corrections of the annotation", ["The model", "The editor"], groups.map(groupRow)),
      h("h3", "To cite"),
      h("p.citation", `“${project.name}”, report of ${today()}.`, made.map((each) => ` ${each}.`), rates.map((each) => ` Flags with ${each}.`)),
      h(
        "p.hint",
        "Each probability is the model’s at the time of the decision, with the readings that were then accepted around it. It is that of the letters, among all possible fills, and a veto does not change it. The model has not seen the ink.",
      ),
      h("p.hint.digest", `SHA-256 of the text without these decisions${earlier.length ? ", as last divided" : ""}: ${text}`),
    );
  }
}
