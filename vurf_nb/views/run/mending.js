// Giving a step a value by hand. Each control writes it in the notation of `--set`.
import { h } from "../dom.js";
import { saveButton } from "./keeping.js";
import { onDrag } from "./timeline.js";

const SHORTEST_INTERVAL_S = 0.05;

export function addMending(viewer, { controls, clip_steps }, kernel) {
  viewer.root.querySelectorAll("[data-step]").forEach((card, index) => {
    const { name } = viewer.scene.steps[index];
    const control = controls[index];
    const set = (text) => kernel.act("set", { name, text });
    const row = h("div.vurf-row.vurf-mend");
    row.append(...(CONTROLS[control.kind]?.({ ...control, name, index, card, viewer, set }) ?? []));
    if (control.overridden) {
      const undo = {
        onclick: () => kernel.act("unset", { name }),
        "aria-label": `Undo your ${name}`,
      };
      row.append(h("button.vurf-button", undo, "Undo"));
    }
    if (clip_steps.includes(index)) {
      const place =
        viewer.root.querySelector(`.vurf-evidence[data-of="${index}"] .vurf-row`) ?? row;
      place.append(
        saveButton("Save clip", `${name.toLowerCase()}.mp4`, place, kernel, { step: index }),
      );
    }
    if (row.children.length) card.append(row);
  });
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
  ends.forEach((_, at) => {
    const handle = h(`div.vurf-handle.${at ? "is-end" : "is-start"}`, {
      title: "Drag to change the interval",
    });
    let dragged = false;
    const move = (event) => {
      if (event.type === "pointerdown") return viewer.select(index);
      const [time, other] = [player.timeline.timeAt(event), ends[1 - at]];
      ends[at] = at
        ? Math.max(time, other + SHORTEST_INTERVAL_S)
        : Math.min(time, other - SHORTEST_INTERVAL_S);
      inputs[at].value = Math.max(0, Number(ends[at].toFixed(2)));
      mark.style.setProperty(at ? "--b" : "--a", ends[at]);
      player.seek(ends[at]);
      dragged = true;
    };
    onDrag(handle, move, () => {
      if (dragged) submit();
      dragged = false;
    });
    mark?.append(handle);
  });
}
