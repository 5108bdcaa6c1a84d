// Giving a step a value by hand. Each control writes it in the notation of `--set`.
import { h } from "../dom.js";
import { saveButton } from "../saving.js";
import { drawButton } from "./drawing.js";
import { eventControls } from "./events.js";
import { addBoxButton } from "./mending.js";
import { onDrag } from "./timeline.js";

const SHORTEST_INTERVAL_S = 0.05;

export function addOverrideControls(viewer, { overrides, clip_steps }, kernel) {
  viewer.root.querySelectorAll("[data-step]").forEach((card, index) => {
    const { name } = viewer.content.steps[index];
    const control = overrides[index];
    const set = (text) => kernel.act("set", { name, text });
    const row = h("div.vurf-row.vurf-override");
    row.append(...(CONTROLS[control.kind]?.({ ...control, name, index, card, viewer, set }) ?? []));
    if (control.overridden) row.append(undoButton(name, kernel));
    if (control.shape) card.append(shapeRow(control.shape, viewer.playerOf(index), kernel));
    if (clip_steps.includes(index)) {
      const place =
        viewer.root.querySelector(`.vurf-evidence[data-of="${index}"] .vurf-row`) ?? row;
      place.append(
        saveButton("Save clip", place, kernel, {
          path: `${name.toLowerCase()}.mp4`,
          save: (path) => kernel.act("save_clip", { path, step: index }),
        }),
      );
    }
    if (row.children.length) card.append(row);
  });
}

function undoButton(name, kernel) {
  const onclick = () => kernel.act("unset", { name });
  return h("button.vurf-button", { onclick, "aria-label": `Undo your ${name}` }, "Undo");
}

/** The field does for the keyboard what drawing does for a pointer. */
function shapeRow(shape, player, kernel) {
  const set = (text) => kernel.act("set", { name: shape.name, text });
  return h(
    "div.vurf-row.vurf-override",
    player && (shape.kind === "drawnboxes" ? addBoxButton : drawButton)(shape, player, set),
    CONTROLS.text({ ...shape, set }),
    shape.overridden && undoButton(shape.name, kernel),
  );
}

const CONTROLS = {
  text({ name, text, set }) {
    const input = h("input.vurf-input.vurf-grow", {
      value: text,
      "aria-label": `Value of ${name}`,
    });
    return [setter(name, () => set(input.value), input)];
  },

  interval(control) {
    const { name, span_s, set } = control;
    const inputs = ["Start", "End"].map((end, at) => {
      const limits = { type: "number", min: 0, step: "any", required: true };
      const value = Number(span_s[at].toFixed(2));
      return h("input.vurf-input", {
        ...limits,
        value,
        "aria-label": `${end} of ${name}, in seconds`,
      });
    });
    const submit = () => set(inputs.map((input) => input.value).join(".."));
    addHandles(control, inputs, submit);
    return [setter(name, submit, inputs[0], "to", inputs[1], "s")];
  },

  events: (control) => [...eventControls(control), ...CONTROLS.text(control)],

  tracks({ card, set }) {
    for (const chip of card.querySelectorAll("[data-track]")) {
      const label = `Drop track ${chip.dataset.track}`;
      const onclick = () => set(`drop:${chip.dataset.track}`);
      chip.append(h("button.vurf-drop", { onclick, title: label, "aria-label": label }, "×"));
    }
    return [];
  },
};

function setter(name, submit, ...fields) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  const button = h("button.vurf-button", { "aria-label": `Set ${name}` }, "Set");
  return h("form.vurf-row.vurf-grow", { onsubmit }, h("span.vurf-muted", "Yours"), fields, button);
}

/** The card's inputs do the same for the keyboard. */
function addHandles({ viewer, index, span_s }, inputs, submit) {
  const mark = viewer.root.querySelector(`[data-lane="${index}"] .is-interval`);
  const player = viewer.playerOf(index);
  const ends = [...span_s];
  const put = (at, time) => {
    ends[at] = time;
    inputs[at].value = Math.max(0, Number(time.toFixed(2)));
    mark.style.setProperty(at ? "--b" : "--a", time);
  };
  ends.forEach((_, at) => {
    const handle = h(`div.vurf-handle.${at ? "is-end" : "is-start"}`, {
      title: "Drag to change the interval",
    });
    let dragged = false;
    const move = (event) => {
      if (event.type === "pointerdown") return viewer.select(index);
      const [time, other] = [player.timeline.timeAt(event), ends[1 - at]];
      const nearest = other + (at ? SHORTEST_INTERVAL_S : -SHORTEST_INTERVAL_S);
      put(at, at ? Math.max(time, nearest) : Math.min(time, nearest));
      player.seek(ends[at]);
      dragged = true;
    };
    onDrag(handle, move, async () => {
      if (!dragged) return;
      dragged = false;
      if (!(await submit())) span_s.forEach((time, end) => put(end, time));
    });
    mark?.append(handle);
  });
}
