// A refined example set: one example and round at a time, then comparing and saving.
import { fromPython, h } from "../dom.js";
import { mount } from "../mount.js";
import { addEditor } from "../run/editor.js";

const STATUS_TONES = { merged: "is-accent", accepted: "is-good", rejected: "is-bad", edited: "is-warn" };

function actionButton(label, onclick, attributes = {}) {
  return h("button.vurf-button", { onclick, "data-key": label, ...attributes }, label);
}

function navigation({ index, count, round, rounds, nextChange }, act) {
  const toExample = (label, to) => {
    const disabled = to === null || to < 0 || to >= count;
    return actionButton(label, () => act("go", { index: to, round }), { disabled });
  };
  const toRound = (_, to) =>
    actionButton(`Round ${to + 1}`, () => act("go", { index, round: to }), { "aria-pressed": String(to === round) });
  return h(
    "div.vurf-row",
    toExample("Previous", index - 1),
    h("span.vurf-muted", `Example ${index + 1} of ${count}`),
    toExample("Next", index + 1),
    toExample("Next change", nextChange),
    h("span.vurf-row.vurf-push", Array.from({ length: rounds }, toRound)),
  );
}

function verdict({ status, acceptable, listing, program }, { act, get }) {
  const judge = (label, name, done) =>
    actionButton(label, () => act(name), { disabled: !acceptable, "aria-pressed": String(status === done) });
  const chosen = h("div.vurf-chosen", fromPython(listing));
  addEditor(chosen, program, { act, get }, { submit: "Keep", hint: "This program goes into the set." });
  return [
    h(
      "div.vurf-row",
      h("span.vurf-title", "In the set"),
      h(`span.vurf-badge.${STATUS_TONES[status] ?? ""}`, { role: "status" }, status),
      h("span.vurf-row.vurf-push", judge("Accept", "accept", "accepted"), judge("Reject", "reject", "rejected")),
    ),
    chosen,
  ];
}

function fieldRow(label, value, button, submit) {
  const input = h("input.vurf-input", { "aria-label": label, value, spellcheck: "false" });
  input.addEventListener("keydown", ({ key }) => key === "Enter" && submit(input.value));
  return h("div.vurf-row.vurf-field", h("span.vurf-muted", label), input, actionButton(button, () => submit(input.value)));
}

function savingNotice({ path, exists }, act) {
  if (!path) return [];
  if (!exists) return ["Saved. Use it with ", h("code", `--examples ${path.includes(" ") ? `"${path}"` : path}`)];
  const overwrite = actionButton("Overwrite", () => act("save", { path, overwrite: true }));
  return [h("span.vurf-note", `${path} exists already.`), overwrite];
}

function render(context) {
  const { body, watch, act, get } = mount(context);
  const [overview, comparison, invented] = [h("div"), h("div"), h("div")];
  const example = h("div.vurf-stack");
  const notice = h("div.vurf-row", { "aria-live": "polite" });
  const compare = (videos) => act("compare", { videos });
  const run = fieldRow("Compare on", context.model.get("videos"), "Run both", compare);
  const save = fieldRow("Save the set as", "examples.txt", "Save", (path) => act("save", { path }));
  body.append(overview, h("div.vurf-card.vurf-stack", example, run, comparison), invented, h("div.vurf-footer", save), notice);

  for (const [trait, element] of Object.entries({ overview, comparison, invented })) {
    watch(trait, (markup) => {
      element.replaceChildren(fromPython(markup));
      element.hidden = !markup;
    });
  }
  watch("saving", (saving) => notice.replaceChildren(...savingNotice(saving, act)));
  watch("example", (shown) => {
    const focused = example.querySelector(":focus")?.dataset.key;
    const heading = h("div.vurf-instruction", shown.instruction);
    example.replaceChildren(navigation(shown, act), heading, fromPython(shown.columns), ...verdict(shown, { act, get }));
    example.querySelector(`[data-key="${focused}"]`)?.focus();
  });
}

export default { render };
