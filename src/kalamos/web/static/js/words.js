// How numbers and other facts are put into words.

export const LANGUAGES = { cop: "Coptic", grc: "Greek" };
export const FORMATS = {
  leiden: "Printed Leiden",
  "leiden+": "Leiden+",
  epidoc: "EpiDoc",
  scriptorium: "SCRIPTORIUM TEI",
  beta: "Beta Code",
  docx: "Word",
};

// Those of the verdicts and tiers. A figure below one must not be rounded up to it.
const LIMITS = [0.05, 0.2, 0.3, 0.6, 0.8];

/** Two figures, and never a claim of certainty. */
export function probability(value) {
  if (value > 0.99) return ">0.99";
  if (value < 0.001) return "<0.001";
  const shown = value.toFixed(value >= 0.0995 ? 2 : 3);
  return LIMITS.includes(+shown) && value < +shown ? (Math.floor(value * 1000) / 1000).toFixed(3) : shown;
}

export const count = (number, noun, plural = `${noun}s`) => `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

export function extent({ kind, least, most, estimate }) {
  if (kind === "exact") return count(least, "letter");
  if (kind === "approximate") return `about ${count(estimate ?? least, "letter")}`;
  if (kind === "range") return `${Math.min(least, most)}–${Math.max(least, most)} letters`;
  return kind === "lines" ? "lost lines" : "unknown length";
}

export const trace = ({ position, letters, exclude }) =>
  `letter ${position} is ${exclude ? "not " : ""}${[...letters].join(" or ")}`;

/** The words of a reading, with its expansions, but without what the model does not judge: accents, spaces and case. */
const written = (text) => text.normalize("NFD").toLowerCase().replaceAll("ς", "σ").replace(/[^\p{Ll}()]/gu, "");

/** χαίρειν and χ(αίρειν) have the same letters, and yet are different claims about the page. */
export const sameReading = (one) => (other) => one.letters === other.letters && written(one.text) === written(other.text);

/** A quotation on one line, with a bar where the manuscript has a new one. */
export const oneLine = (text) => text.replace(/[-‐]\s*\n\s*(\d\S* +)?/g, "|").replace(/\s*\n\s*(\d\S* +)?/g, " | ");

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** What made a result, for the record of a decision. */
export const maker = ({ version, model, model_hash, settings }) => ({ version, model, model_hash, corpus: settings?.corpus, date: today() });

export const today = () => new Date().toLocaleDateString("sv");

/** A text as its letters, each with its marks, and whatever stands between them. */
export const clusters = (text) => text.match(/\P{M}\p{M}*/gu) ?? [];
export const isLetter = (cluster) => /^(?=[\p{Lu}\p{Ll}\p{Lt}])[\p{Script=Greek}\p{Script=Coptic}]/u.test(cluster);
