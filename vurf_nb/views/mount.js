// The browser's half of `widget.Widget`.
import { fromPython, h } from "./dom.js";

/**
 * Gives `body` to draw in; `watch(trait, draw)`, which draws now and on each change;
 * `act(name, arguments)`, a promise of whether Python's `act_<name>` succeeded; and
 * `get(name, arguments)`, a promise of what `get_<name>` returns.
 * The static twin shows until `goLive()`, which is called at once unless `live` is false.
 */
export function mount({ model, el }, { live = true } = {}) {
  const body = h("div.vurf-stack");
  const bar = h("div");
  const stop = h("button.vurf-button", { onclick: () => model.send({ stop: true }) }, "Stop");
  const progress = h("div.vurf-row.vurf-working", bar, stop);
  const error = h("div.vurf-error", { role: "alert" });
  const root = h("div.vurf.mathjax_ignore", { hidden: true }, body, progress, error);
  root.addEventListener("focusin", claimKeys);
  root.addEventListener("keydown", submitOnEnter);
  el.append(root);
  const request = requester(model);
  let running = 0;
  // A widget may be taller than the window, so progress shows where the user is looking.
  for (const type of ["pointerdown", "keydown"]) {
    body.addEventListener(type, ({ target }) => floatUnder(progress, target, root), true);
  }

  function watch(trait, draw) {
    model.on(`change:${trait}`, () => draw(model.get(trait)));
    draw(model.get(trait));
  }

  async function act(name, args = {}) {
    root.setAttribute("aria-busy", ++running > 0);
    const reply = await request({ act: name, arguments: args });
    root.setAttribute("aria-busy", --running > 0);
    if (reply.error) error.scrollIntoView({ block: "nearest" });
    return !reply.error;
  }

  async function get(name, args = {}) {
    const reply = await request({ get: name, arguments: args });
    if (reply.error) throw new Error(reply.error);
    return reply.value;
  }

  function goLive() {
    if (!root.hidden) return;
    root.hidden = false;
    root.classList.add("vurf-live");
    // In JupyterLab the theme hides the twin, and spares its copy in a duplicated notebook.
    const twin = `.vurf-twin-${model.get("twin_id")}:not(.jp-OutputArea *)`;
    root.append(h("style", `${twin} { display: none !important; }`));
  }

  watch("progress", (markup) => {
    progress.hidden = !markup;
    bar.replaceChildren(fromPython(markup));
  });
  watch("error", (text) => (error.textContent = text));
  if (live) goLive();
  return { body, watch, act, get, goLive };
}

function requester(model) {
  const waiting = new Map();
  model.on("msg:custom", (reply, buffers) => {
    waiting.get(reply.id)?.({ value: buffers?.[0], ...reply });
    waiting.delete(reply.id);
  });
  return (message) => {
    const id = Math.random().toString(36).slice(2);
    model.send({ id, ...message });
    return new Promise((resolve) => waiting.set(id, resolve));
  };
}

function floatUnder(element, target, root) {
  const { top, height } = root.getBoundingClientRect();
  element.classList.add("is-floating");
  element.style.top = `${Math.min(target.getBoundingClientRect().bottom - top, height - 56)}px`;
}

// JupyterLab cancels the browser's own response to Enter in a field.
function submitOnEnter(event) {
  if (event.key !== "Enter" || !event.target.matches("form input")) return;
  event.preventDefault();
  event.target.form.requestSubmit();
}

// JupyterLab would take keys such as the arrows and Ctrl+Enter for its own commands.
function claimKeys({ target }) {
  if (target.matches("input, textarea, select, [tabindex]")) {
    target.setAttribute("data-lm-suppress-shortcuts", true);
  }
}
