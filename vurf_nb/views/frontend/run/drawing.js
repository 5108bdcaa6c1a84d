// Drawing a region or a line on the player, which sets a step's argument.
import { h, svg } from "../dom.js";
import { viewAt } from "./overlay.js";

const NEAR_PX = 8;
const HINTS = {
  box: "Drag a box round what was missed. Esc cancels.",
  line: "Drag from one end of the line to the other. Esc cancels.",
  region: "Drag a rectangle, or click each corner and then the first again. Esc cancels.",
};

/** `shape` has its `kind`, and the `frame` in whose fractions `set(text)` takes points. */
export function drawButton(shape, player, set) {
  const onclick = async () => {
    const points = await drawOn(player, shape.kind);
    if (points) set(points.map((point) => fractionsIn(shape.frame, player, point)).join(" "));
    else button.focus({ preventScroll: true });
  };
  const button = h("button.vurf-button", { onclick }, `Draw ${shape.kind}`);
  return button;
}

/** A point in fractions of the picture on show, as fractions of `frame`. */
export function fractionsIn(frame, player, [x, y]) {
  const [shown, own] = [player.main.clip, frame].map((clip) => viewAt(clip, player.frameTime));
  const across = (shown.left + x * shown.width - own.left) / own.width;
  const down = (shown.top + y * shown.height - own.top) / own.height;
  return [across, down].map((share) => Number(withinFrame(share).toFixed(3)));
}

/** A promise of the points, in fractions of the picture on show, or of null if cancelled. */
export function drawOn({ main }, kind) {
  const outline = svg("path.vurf-shape");
  const picture = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, outline);
  const hint = h("div.vurf-captions", h("span", { role: "status" }, HINTS[kind]));
  const pad = h("div.vurf-overlay.vurf-pad", { tabindex: -1 }, picture, hint);
  main.video?.pause();
  main.frame.append(pad);
  pad.scrollIntoView({ block: "nearest" });
  pad.focus({ preventScroll: true });

  const pointAt = ({ clientX, clientY }) => {
    const { left, top, width, height } = pad.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height].map(withinFrame);
  };
  const isNear = (a, b) =>
    Math.hypot((a[0] - b[0]) * pad.clientWidth, (a[1] - b[1]) * pad.clientHeight) < NEAR_PX;
  const points = [];
  let isFirstPress = false;

  return new Promise((resolve) => {
    const finish = (result) => {
      pad.onblur = null;
      pad.remove();
      resolve(result);
    };
    pad.onpointerdown = (event) => {
      pad.setPointerCapture(event.pointerId);
      isFirstPress = points.length === 0;
      if (isFirstPress) points.push(pointAt(event));
    };
    pad.onpointermove = (event) => {
      if (!points.length) return;
      const [[x, y], [toX, toY]] = [points[0], pointAt(event)];
      const open = `M${[...points, [toX, toY]].join("L")}`;
      const isRectangle = kind === "box" || (isFirstPress && kind === "region");
      outline.setAttribute("d", isRectangle ? `M${x},${y}H${toX}V${toY}H${x}Z` : open);
    };
    pad.onpointerup = (event) => {
      if (!points.length) return;
      const point = pointAt(event);
      const isRepeat = isNear(point, points[0]) || isNear(point, points.at(-1));
      if (!isRepeat) points.push(point);
      if (isRepeat ? points.length > 2 : isFirstPress || kind !== "region") finish(points);
      isFirstPress = false;
    };
    pad.onclick = (event) => event.stopPropagation();
    pad.onblur = () => finish(null);
    pad.onkeydown = (event) => {
      if (event.key === "Escape") finish(null);
      else if (event.key === "Enter" && points.length > 2) finish(points);
      else return;
      event.preventDefault();
      event.stopPropagation();
    };
  });
}

function withinFrame(share) {
  return Math.min(Math.max(share, 0), 1);
}
