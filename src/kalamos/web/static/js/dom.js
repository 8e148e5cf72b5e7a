// Builds and updates the page. Text only ever becomes text nodes, so nothing that a user types is run as HTML.

const HANDLERS = ["onclick", "onchange", "oninput", "onsubmit", "onkeydown", "onmousedown"];

/** An element, as in h("p.note", {lang: "cop"}, "…"). Children may be nested lists, and empty ones are skipped. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(properties)) {
    if (key === "class") classes.push(...[value].flat().filter(Boolean));
    else if (key === "style") for (const each of Object.entries(value)) element.style.setProperty(...each);
    else if (HANDLERS.includes(key)) element[key] = value;
    else if (key === "value") element.wanted = String(value ?? "");
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  if (classes.length) element.className = classes.join(" ");
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  if ("wanted" in element) element.value = element.wanted;
  return element;
}

/** Makes `old` like `fresh` in place, so that the focus, the scrolling and half-typed fields survive. */
export function update(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.dataset?.key !== fresh.dataset?.key) return old.replaceWith(fresh);
  if (old.nodeType === Node.TEXT_NODE) return void (old.data === fresh.data || (old.data = fresh.data));
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (name === "style") old.style.cssText = fresh.style.cssText;
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  for (const name of HANDLERS) old[name] = fresh[name];
  const [had, wanted] = [[...old.childNodes], [...fresh.childNodes]];
  wanted.forEach((child, at) => (had[at] ? update(had[at], child) : old.append(child)));
  for (const child of had.slice(wanted.length)) child.remove();
  if (old.type === "radio" || old.type === "checkbox") old.checked = fresh.hasAttribute("checked");
  if (old.wanted !== fresh.wanted && old.value !== fresh.wanted) old.value = fresh.wanted;
  old.wanted = fresh.wanted;
}

let draw = () => {};
let due = false;

export function drawWith(callback) {
  draw = callback;
}

/** Draws soon, and once for many changes. Results that stream in wait a little, to leave the page time for its user. */
export function redraw(delay = 0) {
  if (due && delay) return;
  clearTimeout(due);
  due = setTimeout(() => {
    due = false;
    draw();
  }, delay);
}

/** Keeps the place of something that comes and goes, so that `update` does not rebuild what follows it. */
export const slot = (...children) => h("div.slot", ...children);

export function download(name, content) {
  const link = h("a", { href: URL.createObjectURL(new Blob([content])), download: name.replace(/[\\/:*?"<>|]/g, " ") });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
