// A row for each question, with a bar for each stretch of frames in which its answer holds.
import { fromPython, h } from "../dom.js";

const COLOURS = 7;

export function timeline(store) {
  const cursor = h("div.vurf-graph-cursor");
  const element = h("div.vurf-graph-timeline", {
    role: "table",
    "aria-label": "Answers over time",
  });
  let drawn = [],
    rows = [];

  function update() {
    const page = store.page,
      frames = page.map((index) => store.frames.get(index));
    element.hidden = store.status.frames < 2;
    if (frames.length !== drawn.length || frames.some((frame, place) => frame !== drawn[place])) {
      rows = store.structure.nodes.map((node) => timelineRow(store, node, page));
      element.replaceChildren(
        ...rows,
        axis(frames),
        h("div.vurf-graph-over", { "aria-hidden": "true" }, cursor),
      );
      drawn = frames;
    }
    rows.forEach((row, place) =>
      row.classList.toggle("is-lit", store.structure.nodes[place].qid === store.qid),
    );
    cursor.style.cssText = `left:${(100 * (store.index - page[0])) / page.length}%;width:${100 / page.length}%`;
  }
  return { element, update };
}

function timelineRow(store, node, page) {
  const stretches = [],
    texts = [];
  for (const index of page) {
    const { text = "", changed, verdict } = store.frames.get(index)?.nodes[node.qid] ?? {};
    const key = JSON.stringify([text, changed, verdict]);
    const last = stretches.at(-1);
    if (last?.key === key) last.length += 1;
    else stretches.push({ key, text, changed, verdict, index, length: 1 });
    if (text && !texts.includes(text)) texts.push(text);
  }
  function onclick({ clientX, currentTarget }) {
    const { left, width } = currentTarget.getBoundingClientRect();
    const place = Math.min(page.length - 1, Math.floor(((clientX - left) / width) * page.length));
    store.choose({ qid: node.qid, index: page[place] });
  }
  const bars = stretches.map(({ text, changed, verdict, index, length }) => {
    const style = `width:${(100 * length) / page.length}%;--hue:var(--vurf-c${texts.indexOf(text) % COLOURS})`;
    const title =
      text && `From ${store.frames.get(index).time_s} s: ${text}${changed ? " (changed)" : ""}`;
    return h(
      `div.${changed ? "is-changed" : ""}`,
      { style, title, role: "cell", "aria-label": title || "No answer" },
      text && h("span", fromPython(verdict), text),
    );
  });
  return h(
    "div.vurf-graph-track",
    { role: "row" },
    h("div.vurf-graph-name", { role: "rowheader" }, h("b", node.qid), " ", node.title),
    h("div.vurf-graph-bars", { onclick, role: "presentation" }, bars),
  );
}

function axis(frames) {
  const every = Math.ceil(frames.length / 8);
  const ticks = frames.map((frame, place) =>
    h(
      "div",
      { style: `width:${100 / frames.length}%` },
      place % every === 0 && frame && `${+frame.time_s.toFixed(2)} s`,
    ),
  );
  return h(
    "div.vurf-graph-track",
    { "aria-hidden": "true" },
    h("div"),
    h("div.vurf-graph-axis", ticks),
  );
}
