// A question to the server that is asked again whenever what it depends on has changed.

import { h, redraw, slot } from "./dom.js";
import { ask } from "./server.js";

const BETWEEN_DRAWINGS = 250;

export class Query {
  /** `result` is the last one that came, and answers the present question only if `state` is "done". */
  result = null;
  state = "idle";
  #key = null;
  #controller = null;

  get running() {
    return this.state === "running";
  }

  get done() {
    return this.state === "done";
  }

  /** `key` is whatever the answer depends on. */
  want(key, path, body, { onStart, onEvent, onResult } = {}) {
    key = JSON.stringify(key);
    if (key === this.#key) return this;
    this.#controller?.abort();
    const { signal } = (this.#controller = new AbortController());
    [this.#key, this.state, this.progress] = [key, "running", null];
    onStart?.();
    const heard = (event) => {
      if (signal.aborted) return;
      if (event.progress) this.progress = event.progress;
      else onEvent?.(event);
      redraw(BETWEEN_DRAWINGS);
    };
    const finish = (state, outcome) => {
      if (signal.aborted) return;
      Object.assign(this, { state }, outcome);
      if (this.done) onResult?.(this.result);
      redraw();
    };
    ask(path, body, { signal, onEvent: heard }).then(
      (result) => finish("done", { result }),
      (error) => finish("failed", { error }),
    );
    return this;
  }

  cancel() {
    this.#controller?.abort();
    if (this.running) this.state = "cancelled";
    redraw();
  }

  /** The next `want` asks again. */
  reset() {
    this.#controller?.abort();
    [this.#key, this.state] = [null, "idle"];
    redraw();
  }

  /** How far it is, with a button to stop it or to go on. */
  status(doing) {
    const again = (label) => h("button", { onclick: () => this.reset() }, label);
    if (this.state === "failed") {
      return slot(h("div.status.failed", h("p", { role: "alert" }, this.error.message), again("Try again")));
    }
    if (this.state === "cancelled") return slot(h("div.status", h("p", "Stopped."), again("Go on")));
    if (!this.running) return slot();
    const { done, total, stage } = this.progress ?? {};
    const bar = h("progress", { "aria-label": doing, ...(total && { max: total }) });
    if (total) bar.value = done;
    const cancel = h("button", { onclick: () => this.cancel() }, "Cancel");
    return slot(h("div.status.running", h("p", `${stage || doing}…`), bar, cancel));
  }
}
