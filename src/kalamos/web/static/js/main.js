// The frame of the page: which view is open, the bar above it, and the keys.

import { Bench, VIEWS } from "./bench.js";
import { drawWith, h, redraw, slot, update } from "./dom.js";
import { notices, warn } from "./notices.js";
import { jumpToPalette, paletteIsOpen, paletteView, togglePalette } from "./palette.js";
import { button, PRIVATE } from "./parts.js";
import { Project } from "./project.js";
import { ask } from "./server.js";
import { Desk } from "./views/desk.js";
import { ParallelsView } from "./views/parallels.js";
import { capital } from "./words.js";

const SAVING = { saved: "Saved", saving: "Saving", failed: "Not saved", conflict: "Not saved" };
const KEYS = [
  ["N, P", "the next or previous gap, flag or doubt"],
  ["←, →", "the same, or the next word, from within the text"],
  ["↑, ↓", "another reading, from within their list"],
  ["A", "accept the chosen reading"],
  ["X", "veto the reading, or dismiss the flag"],
  ["Ctrl+Z, Ctrl+Shift+Z", "undo and redo (⌘ on a Mac)"],
  ["Alt+K", "to the palette, and back to the field"],
];

// A project that is left stays here until it is saved.
const left = new Set();
let [desk, bench, viewName, shownMark] = [null, null, null, null];

async function route() {
  const address = location.hash;
  const [, id, name] = address.split("/");
  await bench?.view(viewName ?? "text")?.leave?.();
  if (id !== bench?.project.id) {
    bench?.close();
    if (bench) left.add(bench.project);
    const unsaved = [...left].find((each) => each.id === id && each.saving !== "saved");
    const project = id && (unsaved ?? (await Project.open(id).catch(warn)));
    if (address !== location.hash) return;
    bench = project ? new Bench(project) : null;
  }
  desk?.query?.cancel();
  [desk, viewName] = [bench ? null : address === "#parallels" ? new ParallelsView() : new Desk(), Object.hasOwn(VIEWS, name) ? name : null];
  redraw();
}

function bar() {
  const project = bench?.project;
  const rename = (event) => {
    project.name = event.target.value;
    project.save({ typing: true });
  };
  const tab = (name) => h("a", { href: bench.link(name), "aria-current": name === viewName && "page" }, capital(name));
  const outer = (label, href, kind) => h("a", { href, "aria-current": desk instanceof kind && "page" }, label);
  const step = (label, steps, act) => button(label, act, { disabled: !steps.length, title: steps.at(-1)?.label });
  return h(
    "header.top",
    h("h1", h("a", { href: "#", title: "All your texts" }, "Kalamos")),
    slot(project && h("input.name", { "aria-label": "Name of the project", maxlength: 200, value: project.name, oninput: rename, ...PRIVATE })),
    h("nav.tabs", { "aria-label": "Views" }, project ? Object.keys(VIEWS).map(tab) : [outer("Texts", "#", Desk), outer("Corpus and parallels", "#parallels", ParallelsView)]),
    h(
      "div.tools",
      slot(project && [h("span.saving", { class: project.saving }, SAVING[project.saving])]),
      slot(project && [step("Undo", project.done, () => project.undo()), step("Redo", project.undone, () => project.redo())]),
      button("Palette", () => togglePalette(language()), { "aria-pressed": String(paletteIsOpen()) }),
      button("Keys", () => document.querySelector("dialog").showModal()),
    ),
  );
}

const language = () => bench?.layout?.languages[0];

function banner(project) {
  const keepCopy = () => ask("projects/copy", { ...project.record, name: `${project.name} (copy)` }).then(leaveFor, warn);
  const leaveFor = (id) => {
    project.saving = "saved";
    history.replaceState(null, "", `#/${id}/${viewName}`);
    location.reload();
  };
  if (project.saving === "failed") return ["Your latest work is not saved yet, so keep this page open. ", project.cause];
  if (project.saving === "conflict") {
    return [project.cause, button("Keep this one as a copy", keepCopy), button("Drop this one, and load the other", () => leaveFor(project.id))];
  }
  const waiting = project.draft !== null && viewName !== "text";
  return waiting && ["What you last typed is not in use yet. ", h("a", { href: bench.link("text") }, "Go to the text")];
}

const help = () =>
  h(
    "dialog",
    { "aria-label": "Keys" },
    h("h2", "Keys"),
    h("dl.facts", KEYS.map(([keys, does]) => [h("dt", keys), h("dd", does)])),
    button("Close", (event) => event.target.closest("dialog").close()),
  );

/** A view that fails must leave Undo and the other views within reach. */
function drawView() {
  try {
    return bench ? bench.draw(viewName) : desk?.draw();
  } catch (error) {
    reportError(error);
    return h("div.column", h("p.problem", "Kalamos has failed to show this. Undo the last step, or choose another view."));
  }
}

function draw() {
  bench?.lay();
  if (bench?.layout && !viewName) history.replaceState(null, "", bench.link((viewName = bench.firstView)));
  const content = drawView();
  const said = bench && banner(bench.project);
  const wasOnMark = document.activeElement.matches(".mark");
  update(
    document.getElementById("app"),
    h(
      "div",
      { id: "app" },
      bar(),
      slot(said && h("p.banner", { role: "alert" }, said)),
      h("main", { "data-key": `${bench?.project.id} ${viewName} ${desk?.constructor.name}` }, content),
      notices(),
      slot(paletteView()),
      help(),
    ),
  );
  // The title stays in the browser's history, so it does not name the text.
  document.title = viewName && bench ? `Kalamos: ${viewName}` : "Kalamos";
  const mark = document.querySelector('.mark[aria-current="true"]');
  if (mark && mark.dataset.key !== shownMark) {
    mark.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (wasOnMark) mark.focus();
    const node = document.querySelector(".node.current");
    node?.closest(".drawing").scrollTo(node.offsetLeft - node.offsetParent.clientWidth / 2, 0);
  }
  shownMark = mark?.dataset.key;
}

function press(event) {
  const view = viewName && bench?.view(viewName);
  const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  // On a Greek or Coptic keyboard, a key is known by its place.
  const key = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
  let act;
  if (event.altKey) act = event.code === "KeyK" && !event.ctrlKey && (() => jumpToPalette(language()));
  else if (typing || !view || event.target.closest("dialog, .palette")) return;
  else if (event.ctrlKey || event.metaKey) {
    act = { z: () => bench.project[event.shiftKey ? "redo" : "undo"](), y: () => bench.project.redo() }[key];
  } else {
    const next = (by) => () => (view.next ?? view.move)?.call(view, by);
    const along = event.target.matches(".mark") && { arrowright: () => view.move(1), arrowleft: () => view.move(-1) };
    act = { n: next(1), p: next(-1), a: () => view.accept?.(), x: () => view.reject?.(), ...along }[key];
  }
  if (!act) return;
  event.preventDefault();
  act();
}

drawWith(draw);
addEventListener("hashchange", route);
addEventListener("keydown", press);
addEventListener("beforeunload", (event) => {
  if ([bench?.project, ...left].some((each) => each && each.saving !== "saved")) event.preventDefault();
});
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  Desk.openFile(event.dataTransfer.files[0]);
});
route();
