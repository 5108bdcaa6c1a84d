// Mending a miss: a box drawn on the player adds a thing to those that a step hides.
import { h } from "../dom.js";
import { drawOn, fractionsIn } from "./drawing.js";

/** `shape.text` lists the boxes so far, in the notation of `--set`. */
export function addBoxButton(shape, player, set) {
  const onclick = async () => {
    const points = await drawOn(player, "box");
    if (!points) return button.focus({ preventScroll: true });
    const corners = points.map((point) => fractionsIn(shape.frame, player, point));
    const box = `${player.frameTime.toFixed(3)}s ${corners.join(" ")}`;
    set([shape.text, box].filter(Boolean).join("; "));
  };
  const title = "Pause on a missed thing, then drag a box round it";
  const button = h("button.vurf-button", { onclick, title }, "Draw box to hide");
  return button;
}
