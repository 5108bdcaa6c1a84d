// The graph widget: a heading, a slider, the diagram beside the chosen node, and the timeline.
import { fromPython, h } from "../dom.js";
import { mount } from "../mount.js";
import { detail } from "./detail.js";
import { diagram } from "./diagram.js";
import { Store } from "./store.js";
import { timeline } from "./timeline.js";

function frameSlider(store) {
  const oninput = () => store.choose({ index: Number(input.value) });
  const input = h("input", { type: "range", min: 0, value: 0, "aria-label": "Frame", oninput });
  const label = h("span");
  const element = h("div.vurf-graph-slider", input, label);
  function update() {
    const frame = store.frames.get(store.index), count = store.status.frames;
    element.hidden = !count;
    Object.assign(input, { max: count - 1, value: store.index, disabled: count < 2 });
    label.textContent = frame ? `Frame ${frame.number} · ${+frame.time_s.toFixed(2)} s` : `${store.index + 1} of ${count}`;
    input.setAttribute("aria-valuetext", label.textContent);
  }
  return { element, update };
}

function render(context) {
  const { body, watch, act, get } = mount(context);
  const store = new Store(context.model.get("structure"), { act, get }, draw);
  const parts = [frameSlider, diagram, detail, timeline].map((part) => part(store));
  const [slider, graph, chosen, overTime] = parts.map((part) => part.element);
  const [heading, whatIf, scores] = [h("div.vurf-stack"), h("div.vurf-graph-what-if"), h("div")];
  const progress = h("div");
  body.append(heading, progress, whatIf, slider, h("div.vurf-graph-columns", graph, chosen), overTime, scores);

  function draw() {
    for (const part of parts) part.update();
    store.fetchMissing();
  }

  function receive(data) {
    store.receive(data);
    if (store.status.running && store.following) store.index = data.current ?? store.index;
    draw();
  }

  store.receive({ ...context.model.get("recent"), pictures: context.model.get("picture") });
  watch("status", (status) => {
    store.status = status;
    heading.replaceChildren(fromPython(status.heading));
    scores.replaceChildren(fromPython(status.scores ?? ""));
    whatIf.replaceChildren(fromPython(status.what_if ?? ""), h("button.vurf-button", { onclick: () => act("reset") }, "Undo all"));
    [scores.hidden, whatIf.hidden] = [!status.scores, !status.what_if];
    draw();
  });
  watch("picture", (pictures) => receive({ pictures }));
  watch("recent", receive);
  watch("run_progress", (markup) => {
    progress.hidden = !markup;
    progress.replaceChildren(fromPython(markup));
  });
}

export default { render };
