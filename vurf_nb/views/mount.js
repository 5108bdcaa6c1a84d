// The browser's half of `widget.Widget`.
import { fromPython, h } from "./dom.js";

/**
 * Gives `body` to draw in, `watch(trait, draw)`, which draws now and on each change, and
 * `act(name, arguments)`, a promise of whether Python's `act_<name>` succeeded.
 * The static twin shows until `goLive()`, which is called at once unless `live` is false.
 */
export function mount({ model, el }, { live = true } = {}) {
  const body = h("div.vurf-stack");
  const progress = h("div");
  const error = h("div.vurf-error", { role: "alert" });
  // Without these, JupyterLab takes keys such as "d d" for its own commands.
  const keys = { "data-lm-suppress-shortcuts": true, onkeydown: keepEditingKeys };
  const root = h("div.vurf.mathjax_ignore", { hidden: true, ...keys }, body, progress, error);
  el.append(root);

  function watch(trait, draw) {
    model.on(`change:${trait}`, () => draw(model.get(trait)));
    draw(model.get(trait));
  }

  const waiting = new Map();
  model.on("msg:custom", ({ done }) => {
    waiting.get(done)?.(!model.get("error"));
    waiting.delete(done);
    root.setAttribute("aria-busy", waiting.size > 0);
  });

  function act(action, args = {}) {
    const id = Math.random().toString(36).slice(2);
    root.setAttribute("aria-busy", true);
    model.send({ action, arguments: args, id });
    return new Promise((resolve) => waiting.set(id, resolve));
  }

  function goLive() {
    if (!root.hidden) return;
    root.hidden = false;
    root.classList.add("vurf-live");
    root.append(h("style", `.vurf-twin-${model.get("twin_id")} { display: none !important; }`));
  }

  watch("progress", (markup) => progress.replaceChildren(fromPython(markup)));
  watch("error", (text) => (error.textContent = text));
  if (live) goLive();
  return { body, watch, act, goLive };
}

function keepEditingKeys(event) {
  if (event.target.matches("input, textarea, select")) event.stopPropagation();
}
