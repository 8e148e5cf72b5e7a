// The controls that the views share.

import { h } from "./dom.js";
import { probability } from "./words.js";

// A browser's spelling check may send what is typed to its maker.
export const PRIVATE = { spellcheck: "false", autocomplete: "off", autocapitalize: "off", autocorrect: "off" };

/** One that is disabled can still have the focus, so that a press does not throw its user out of the page. */
export const button = (label, onclick, { disabled, ...more } = {}) =>
  h("button", { type: "button", onclick: disabled ? null : onclick, "aria-disabled": Boolean(disabled) && "true", ...more }, label);

export const field = (label, control) => h("label.field", h("span", label), control);

/** A field that the palette types into. */
export const scriptInput = (properties) => h("input.script", { type: "text", maxlength: 200, ...PRIVATE, ...properties });

export function select(options, value, onchange, more = {}) {
  const entries = Array.isArray(options) ? options : Object.entries(options);
  return h(
    "select",
    { value: value ?? "", onchange: onchange && ((event) => onchange(event.target.value || null)), ...more },
    entries.map(([key, label]) => h("option", { value: key }, label)),
  );
}

export const checkbox = (label, checked, onchange) =>
  h("label.check", h("input", { type: "checkbox", checked, onchange: (event) => onchange(event.target.checked) }), label);

/** `onsubmit` gets the values by their names. The form is cleared if it answers true. */
export function form(onsubmit, ...children) {
  const submit = async (event) => {
    event.preventDefault();
    const element = event.currentTarget;
    if ((await onsubmit(Object.fromEntries(new FormData(element)))) === true) element.reset();
  };
  return h("form.row", { onsubmit: submit }, children);
}

export const bar = (value) =>
  h("span.chance", h("span.bar", { style: { "--share": value }, "aria-hidden": "true" }), h("span.figure", probability(value)));

/** A verdict or tier in words, with a disc that is full, half full or empty. */
export const grade = (name) => h("span.grade", { class: name.replace(" ", "-") }, name);

export const section = (title, ...children) => h("section.part", h("h3", title), children);

export const folded = (title, open, ...children) => h("details.part", { open }, h("summary", title), children);

/** One of a list of readings, chosen with the arrow keys or a click. */
export const choice = (name, checked, onchange, properties, ...children) =>
  h("label.choice", properties, h("input", { type: "radio", name, checked, onchange }), children);

export const reason = (value, onchange) =>
  field("Your reason", h("textarea.script", { rows: 2, value, ...PRIVATE, oninput: (event) => onchange(event.target.value) }));

export function stepper(title, noun, move) {
  const step = (sign, by, name, key) =>
    button(sign, () => move(by), { class: "step", "aria-label": `${name} ${noun}`, title: `${name} ${noun} (${key})` });
  return h("div.heading", h("h2", title), step("‹", -1, "Previous", "P"), step("›", 1, "Next", "N"));
}

/** The item so many places from `current`, round and round. */
export const beside = (items, current, by) => items.at((Math.max(items.indexOf(current), by > 0 ? -1 : 0) + by) % items.length);

export function pager(page, pages, turn) {
  if (pages < 2) return null;
  const go = (to) => turn(Math.max(0, Math.min(pages - 1, to)));
  const number = h("input", { type: "number", min: 1, max: pages, value: page + 1, onchange: (event) => go(event.target.value - 1) });
  return h(
    "nav.pager",
    { "aria-label": "Pages" },
    button("‹ Earlier", () => go(page - 1), { disabled: !page }),
    h("label", "Page ", number, ` of ${pages}`),
    button("Later ›", () => go(page + 1), { disabled: page === pages - 1 }),
  );
}

/** The text on its leaf, and the work on it in the margin. */
export const spread = (leaf, margin) =>
  h(
    "div.spread",
    h("section.leaf", { "aria-label": "The text", tabindex: 0 }, h("div.sheet", leaf)),
    h("section.margin", { "aria-label": "The work in hand", tabindex: 0 }, margin),
  );
