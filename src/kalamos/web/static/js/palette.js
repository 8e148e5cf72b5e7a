// Letters and signs that a keyboard lacks. They go into the last field that had the focus.

import { h, redraw } from "./dom.js";
import { tell } from "./notices.js";
import { button } from "./parts.js";

const letters = (text) => [...text].map((each) => ({ text: each }));
const marks = (named) => Object.entries(named).map(([name, text]) => ({ name, text, mark: true }));
const signs = (named) => Object.entries(named).map(([name, [text, closer]]) => ({ name, text, closer }));
const KEYS = {
  Coptic: [
    ...letters("ⲁⲃⲅⲇⲉⲋⲍⲏⲑⲓⲕⲗⲙⲛⲝⲟⲡⲣⲥⲧⲩⲫⲭⲯⲱϣϥϧⳉϩϫϭϯ"),
    ...marks({ stroke: "\u0304", "long stroke": "\u0305", "start of a joined stroke": "\ufe24" }),
    ...marks({ "middle of a joined stroke": "\ufe26", "end of a joined stroke": "\ufe25" }),
    ...marks({ jinkim: "\u0300", diaeresis: "\u0308", underdot: "\u0323" }),
    ...signs({ "raised dot": ["·"] }),
  ],
  Greek: [
    ...letters("αβγδεζηθικλμνξοπρσςτυφχψωϲϝϛϟϡ"),
    ...marks({ "smooth breathing": "\u0313", "rough breathing": "\u0314", acute: "\u0301", grave: "\u0300" }),
    ...marks({ circumflex: "\u0342", diaeresis: "\u0308", "iota subscript": "\u0345" }),
    ...marks({ "long stroke": "\u0305", underdot: "\u0323" }),
    ...signs({ apostrophe: ["’"], "raised dot": ["·"] }),
  ],
  Leiden: [
    ...signs({ "lost or restored": ["[", "]"], "four letters lost": ["[....]"], "about so many lost": ["[ca. ", "]"] }),
    ...signs({ "loss of unknown length": ["[- - -]"], "illegible letter": ["․"], expanded: ["(", ")"] }),
    ...signs({ omitted: ["⟨", "⟩"], surplus: ["{", "}"], deleted: ["⟦", "⟧"], corrected: ["⌈", "⌉"] }),
    ...signs({ "added above the line": ["⸌", "⸍"], "left blank": [" vacat "], "lost lines": ["- - - - - - - -"] }),
    ...marks({ underdot: "\u0323" }),
  ],
};
// Unicode composes a Greek letter only from marks in this order. A letter has one mark of each kind.
const KINDS = ["\u0313\u0314", "\u0308", "\u0301\u0300\u0342", "\u0345"];
const kindOf = (mark) => KINDS.findIndex((kind) => kind.includes(mark));

const palette = { open: false, script: "Coptic", capitals: false, at: 0 };
let lastField = null;

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("input.script, textarea.script")) lastField = target;
});

/** A second press takes the mark off again. */
function marked(letter, mark) {
  const [base, ...had] = letter.normalize("NFD");
  const others = had.filter((each) => each !== mark && (kindOf(each) < 0 || kindOf(each) !== kindOf(mark)));
  const all = had.includes(mark) ? others : [...others, mark];
  return (base + all.sort((one, other) => kindOf(one) - kindOf(other)).join("")).normalize("NFC");
}

function type({ text, closer = "", mark }) {
  const field = lastField?.isConnected ? lastField : document.querySelector("textarea.source");
  if (!field) return tell("Click in a field first, and then on the letter.");
  let { selectionStart: start, selectionEnd: end } = field;
  if (mark) {
    const [letter] = field.value.slice(Math.max(0, end - 12), end).match(/\P{M}\p{M}*$/u) ?? [""];
    [start, text] = [end - letter.length, letter ? marked(letter, text) : text];
  } else if (closer) text += field.value.slice(start, end) + closer;
  else if (palette.capitals && /^\p{Ll}$/u.test(text)) text = text.toUpperCase();
  field.setSelectionRange(start, end);
  // Only this command keeps the field's own undo, and it needs the focus there.
  const pressed = document.activeElement;
  field.focus();
  document.execCommand("insertText", false, text);
  if (closer && start === end) field.setSelectionRange(start + text.length - closer.length, start + text.length - closer.length);
  if (pressed.closest(".palette")) pressed.focus();
}

export function togglePalette(language) {
  palette.open = !palette.open;
  if (language) palette.script = language === "grc" ? "Greek" : "Coptic";
  redraw();
}

/** From a field to the palette, and back. */
export function jumpToPalette(language) {
  if (document.activeElement.closest(".palette")) return lastField?.focus();
  if (!palette.open) togglePalette(language);
  setTimeout(() => document.querySelector('.keys [tabindex="0"]').focus(), 20);
}

export const paletteIsOpen = () => palette.open;

function moveAlong(event) {
  const keys = [...event.currentTarget.children];
  const by = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: 8, ArrowUp: -8 }[event.key];
  if (!by) return;
  event.preventDefault();
  palette.at = (keys.indexOf(event.target) + by + keys.length) % keys.length;
  keys[palette.at].focus();
  redraw();
}

export function paletteView() {
  if (!palette.open) return null;
  const set = (values) => () => (Object.assign(palette, values), redraw());
  const key = (each, at) => {
    const base = palette.script === "Coptic" ? "ⲛ" : each.text === "\u0308" ? "ι" : "α";
    const text = palette.capitals && !each.name ? each.text.toUpperCase() : each.text;
    const shown = each.mark ? base + text : text + (each.closer ? ` ${each.closer}` : "");
    const named = { "aria-label": each.name, title: each.name, class: each.mark && "accent" };
    return button(shown, () => type(each), { ...named, tabindex: at === palette.at ? 0 : -1 });
  };
  return h(
    "section.palette",
    { "aria-label": "Palette", onmousedown: (event) => event.preventDefault() },
    h(
      "div.row",
      Object.keys(KEYS).map((script) => button(script, set({ script, at: 0 }), { "aria-pressed": String(script === palette.script) })),
      button("Capitals", set({ capitals: !palette.capitals }), { "aria-pressed": String(palette.capitals) }),
      h("span.hint", "A mark goes on the letter before the cursor. Alt+K moves between the field and the palette."),
    ),
    h("div.keys.script", { role: "toolbar", "aria-label": palette.script, onkeydown: moveAlong }, KEYS[palette.script].map(key)),
  );
}
