// The part of a timeline that is on show. CSS places the marks between `--t0` and `--t1`.
import { h } from "../dom.js";

const NARROWEST_S = 1;
const TICK_STEPS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
const MAX_TICKS = 7;

export class Zoom {
  /** `viewState.window` outlasts the content. `clock(time)` words a tick. */
  constructor({ element, start_s, end_s }, viewState, clock) {
    Object.assign(this, { element, start_s, end_s, viewState, clock });
    this.axis = element.querySelector(".is-axis .vurf-marks");
    this.wholeAxis = [...this.axis.children];
    const button = (text, label, factor) => {
      const onclick = () => this.scale(factor, viewState.time);
      return h("button.vurf-button", { onclick, title: label, "aria-label": label }, text);
    };
    const oninput = () => this.#show(this.pan.valueAsNumber, this.length);
    const range = { type: "range", min: start_s, step: "any", "aria-label": "Part on show" };
    this.pan = h("input.vurf-pan", { ...range, oninput });
    this.zoomOut = button("−", "Zoom out", 2);
    this.controls = h("span.vurf-row", this.zoomOut, button("+", "Zoom in", 1 / 2));
    element.after(this.pan);
    const [from, to] = viewState.window ?? [start_s, end_s];
    this.#show(from, to - from);
  }

  /** Show `factor` times as much, with the time `about` staying in place if it is on show. */
  scale(factor, about) {
    const length = Math.max(NARROWEST_S, this.length * factor);
    const share = (about - this.from) / this.length;
    this.#show(about - length * (share < 0 || share > 1 ? 0.5 : share), length);
  }

  slide(share) {
    this.#show(this.from + share * this.length, this.length);
  }

  reveal(time) {
    const isOutside = time < this.from || time > this.from + this.length;
    if (isOutside) this.#show(time - 0.1 * this.length, this.length);
  }

  #show(from, length) {
    const whole = this.end_s - this.start_s;
    this.length = Math.min(length, whole);
    this.from = Math.max(this.start_s, Math.min(from, this.end_s - this.length));
    this.isZoomed = this.length < whole - 1e-6;
    this.viewState.window = [this.from, this.from + this.length];
    this.element.style.setProperty("--t0", this.from);
    this.element.style.setProperty("--t1", this.from + this.length);
    this.element.classList.toggle("is-zoomed", this.isZoomed);
    this.zoomOut.setAttribute("aria-disabled", !this.isZoomed);
    Object.assign(this.pan, { hidden: !this.isZoomed, max: this.end_s - this.length });
    this.pan.value = this.from;
    this.axis.replaceChildren(...(this.isZoomed ? this.#ticks() : this.wholeAxis));
  }

  #ticks() {
    const step = TICK_STEPS_S.find((s) => this.length / s <= MAX_TICKS) ?? this.length / MAX_TICKS;
    const first = Math.ceil(this.from / step);
    return Array.from({ length: MAX_TICKS + 1 }, (_, count) => (first + count) * step)
      .filter((time) => time < this.from + 0.92 * this.length)
      .map((time) => {
        const label = this.clock(time).replace(/\.0\b/, "");
        return h("div.vurf-mark", { style: `--a:${time};--b:${time}`, "data-label": label });
      });
  }
}
