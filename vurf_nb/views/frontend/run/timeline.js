// Scrubbing a timeline, by pointer and by keyboard.
import { h } from "../dom.js";
import { Zoom } from "./zoom.js";

const KEY_STEPS_S = {
  ArrowLeft: -0.1,
  ArrowRight: 0.1,
  PageDown: -5,
  PageUp: 5,
  Home: -Infinity,
  End: Infinity,
};
const KEY_ZOOMS = { "+": 1 / 2, "=": 1 / 2, "-": 2 };

export function clock(time) {
  if (time < 60) return `${time.toFixed(1)} s`;
  return `${Math.floor(time / 60)}:${(time % 60).toFixed(1).padStart(4, "0")}`;
}

/** Call `move` with each place of a pointer that goes down on `element`, and `end` when it lifts. */
export function onDrag(element, move, end = () => {}) {
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    move(event);
  });
  element.addEventListener(
    "pointermove",
    (event) => element.hasPointerCapture(event.pointerId) && move(event),
  );
  element.addEventListener(
    "pointerup",
    (event) => element.hasPointerCapture(event.pointerId) && end(),
  );
}

export class Timeline {
  constructor(element, { start_s, end_s }, player) {
    Object.assign(this, { element, start_s, end_s });
    const range = { "aria-valuemin": start_s.toFixed(1), "aria-valuemax": end_s.toFixed(1) };
    const slider = { role: "slider", tabindex: 0, "aria-label": "Time", ...range };
    this.scrubber = h("div.vurf-scrubber", slider, h("div.vurf-playhead"));
    element.append(this.scrubber);
    this.zoom = new Zoom(this, player.viewState, clock);
    element.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    onDrag(this.scrubber, (event) => player.seek(this.timeAt(event)));
    this.scrubber.addEventListener("keydown", (event) => {
      const step = KEY_STEPS_S[event.key];
      if (step) player.seek(player.time + step * (event.shiftKey ? 10 : 1));
      else if (event.key === " ") player.toggle();
      else if (KEY_ZOOMS[event.key] && !event.ctrlKey && !event.metaKey)
        this.zoom.scale(KEY_ZOOMS[event.key], player.time);
      else return;
      event.preventDefault();
      event.stopPropagation();
    });
  }

  timeAt({ clientX }) {
    const { left, width } = this.scrubber.getBoundingClientRect();
    return this.within(this.zoom.from + ((clientX - left) / width) * this.zoom.length);
  }

  within(time) {
    return Math.min(Math.max(time, this.start_s), this.end_s);
  }

  show(time) {
    if (this.shown_s !== undefined && time !== this.shown_s) this.zoom.reveal(time);
    this.shown_s = time;
    this.scrubber.style.setProperty("--a", time);
    this.scrubber.setAttribute("aria-valuenow", time.toFixed(2));
    this.scrubber.setAttribute("aria-valuetext", clock(time));
  }

  // A pinch arrives as a wheel with Ctrl held. A plain wheel is left to scroll the notebook.
  #onWheel(event) {
    const { deltaX, deltaY, ctrlKey, metaKey } = event;
    if (ctrlKey || metaKey) this.zoom.scale(2 ** (deltaY / 150), this.timeAt(event));
    else if (this.zoom.isZoomed && Math.abs(deltaX) > Math.abs(deltaY))
      this.zoom.slide(deltaX / this.scrubber.clientWidth);
    else return;
    event.preventDefault();
  }
}
