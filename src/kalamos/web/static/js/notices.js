// What the workbench says to its user, on the page and to a screen reader.

import { h, redraw } from "./dom.js";

const SHOWN_FOR = 5000;
let notice = null;
let timer;

/** A warning stays until it is closed, or until the next notice. */
export function tell(text, { warning = false } = {}) {
  notice = text && { text, warning };
  clearTimeout(timer);
  if (text && !warning) timer = setTimeout(tell, SHOWN_FOR);
  redraw();
}

export const warn = (error) => tell(error.message ?? error, { warning: true });

export function notices() {
  const close = notice?.warning && h("button", { onclick: () => tell() }, "Close");
  return h(
    "div.notices",
    { role: "status" },
    notice && h("p.notice", { class: notice.warning && "warning" }, h("span", notice.text), close),
  );
}
