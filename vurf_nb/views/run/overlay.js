// What a step found, drawn over the picture at a source time. Places are in source pixels.
import { h, svg } from "../dom.js";

// A frame first shows a little before the time at which it was sampled.
const SAMPLE_SLACK_S = 0.1;

/** The elements for `layers` at `time`, in a frame of `size` source pixels. */
export function overlayAt(layers, time, [width, height]) {
  const drawn = layers.flatMap((layer) => PAINTERS[layer.kind](layer, time, width, height));
  const lines = drawn.filter((element) => element instanceof SVGElement);
  const canvas = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none" },
    lines,
  );
  return [canvas, ...drawn.filter((element) => !lines.includes(element))];
}

const PAINTERS = {
  boxes: ({ objects }, time, width, height) =>
    present(objects, time).map(([{ id, label }, box]) => {
      const style = `${placed(box, width, height)};${toneOf(id)}`;
      const inside = box[1] / height < 0.08 ? "is-inside" : "";
      return h(`div.vurf-box.${inside}`, { style, "data-id": id }, h("span", `#${id} ${label}`));
    }),

  region: (layer, time, width, height) =>
    present([layer], time).map(([, box]) =>
      h("div.vurf-region", { style: placed(box, width, height) }),
    ),

  skeletons: ({ objects, bones, least }, time) =>
    present(objects, time).flatMap(([{ id }, row]) => {
      const seen = bones.filter((bone) => bone.every((joint) => row[3 * joint + 2] >= least));
      const point = (joint) => `${row[3 * joint]},${row[3 * joint + 1]}`;
      const d = seen.map(([from, to]) => `M${point(from)}L${point(to)}`).join("");
      return [svg("path.vurf-halo", { d }), svg("path.vurf-skeleton", { d, style: toneOf(id) })];
    }),

  masks: ({ times, outlines }, time) => {
    const polygons = outlines[Math.max(0, lastAtOrBefore(times, time + 0.001))] ?? [];
    return [
      svg("path.vurf-mask", { d: polygons.map((points) => `M${points.join("L")}Z`).join("") }),
    ];
  },

  captions: ({ cues }, time) => {
    const now = cues.filter((cue) => cue.start_s - SAMPLE_SLACK_S <= time && time < cue.end_s);
    const latest = new Map(now.map((cue) => [cue.person, cue]));
    return [
      h(
        "div.vurf-captions",
        [...latest.values()].map((cue) => h("span", cue.text)),
      ),
    ];
  },
};

function present(objects, time) {
  return objects.map((object) => [object, rowAt(object, time)]).filter(([, row]) => row);
}

/** Interpolated between samples; null while out of view. */
function rowAt({ times, rows }, time) {
  const at = lastAtOrBefore(times, time);
  const [before, after] = [rows[at], rows[at + 1]];
  if (before && after) {
    const share = (time - times[at]) / (times[at + 1] - times[at]);
    return before.map((value, index) => value + share * (after[index] - value));
  }
  if (before && time - times[at] <= SAMPLE_SLACK_S) return before;
  return after && times[at + 1] - time <= SAMPLE_SLACK_S ? after : null;
}

function lastAtOrBefore(times, time) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function placed([left, top, right, bottom], width, height) {
  const [x, y] = [100 / width, 100 / height];
  return `left:${left * x}%;top:${top * y}%;width:${(right - left) * x}%;height:${(bottom - top) * y}%`;
}

function toneOf(id) {
  return `--tone:var(--vurf-c${id % 8})`;
}
