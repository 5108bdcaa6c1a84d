// The chosen node: its frame, question, answer, context and prompt, and the what-if form.
import { fromPython, h } from "../dom.js";
import { badge, marksOf, verdict } from "./badges.js";

export function detail(store) {
  const figure = h("div.vurf-graph-figure");
  const facts = h("div.vurf-stack");
  const element = h("section.vurf-stack.vurf-graph-detail", { "aria-label": "The chosen question" }, figure, facts);
  let drawn, shown, promptOpen = false;

  function update() {
    const node = store.nodes.get(store.qid), answers = store.answers(store.qid), answer = store.answer;
    const picture = store.pictures.get(store.index);
    const context = store.context.map((pair) => [pair, seenAnswer(store, pair)]);
    const key = JSON.stringify([store.qid, store.index, answer?.object, answers, context, store.status.running]);
    figure.hidden = !store.status.frames;
    if (key !== drawn || picture !== shown) figure.replaceChildren(...frameFigure(store, picture, answers));
    shown = picture;
    if (key === drawn) return;
    drawn = key;
    const focused = facts.contains(document.activeElement) && document.activeElement.dataset.focus;
    const ontoggle = (event) => (promptOpen = event.target.open);
    facts.replaceChildren(...[
      h("div.vurf-row", h("span.vurf-title", `${node.qid}  ${node.title === node.text ? "" : node.title}`),
        marksOf(node, answer ? [answer] : []).map((mark) => badge(mark)), answer && timeTaken(answer)),
      answers.length > 1 && h("div.vurf-row", answers.map((each) => objectButton(store, each))),
      h("p", answer?.question ?? (node.text || "Its wording comes from the ground truth.")),
      answer ? outcome(answer) : node.choices.map((group) => h("p.vurf-muted", `One of: ${group.join(", ")}`)),
      node.program && answer?.source !== "model" && fromPython(node.program),
      (!answer || answer.source === "model") && !node.program && contextList(store, context),
      answer?.source === "model" && h("details", { open: promptOpen, ontoggle },
        h("summary", "Exact prompt"), h("pre.vurf-code", answer.prompt)),
      answer && !store.status.running && whatIfForm(store, node, answer),
    ].flat().filter(Boolean));
    if (focused) [...facts.querySelectorAll("[data-focus]")].find((each) => each.dataset.focus === focused)?.focus();
  }
  return { element, update };
}

function seenAnswer(store, [offset, qid, object]) {
  return store.answers(qid, store.index + offset).find((answer) => answer.object === object);
}

function frameFigure(store, picture, answers) {
  if (!picture) return [h("p.vurf-muted", picture === "" ? "This frame can no longer be read." : "Loading the frame…")];
  const boxes = answers.filter((answer) => answer.box).map(({ box: [left, top, right, bottom], object }) => {
    const style = Object.entries({ left, top, width: right - left, height: bottom - top })
      .map(([side, share]) => `${side}:${share * 100}%`).join(";");
    return h(`div.vurf-graph-box.${object === store.answer.object ? "is-lit" : ""}`, { style }, h("span", object));
  });
  return [h("img", { src: picture, alt: `Frame ${store.frames.get(store.index)?.number ?? ""}` }), ...boxes];
}

function timeTaken({ source, cached, seconds }) {
  const asked = source === "model" || source === "program";
  return asked && h("span.vurf-muted.vurf-push", cached ? "cached" : `${seconds.toFixed(1)} s`);
}

function objectButton(store, { object }) {
  const pressed = String(object === store.answer.object);
  return h("button.vurf-button",
    { "aria-pressed": pressed, "data-focus": `object ${object}`, onclick: () => store.choose({ object }) }, object);
}

function outcome(answer) {
  const chances = Object.entries(answer.probabilities).map(([text, share]) => `${text} ${Math.round(share * 100)}%`);
  const remark = (name, text) => text !== null && h("p", h("span.vurf-muted", `${name}: `), text);
  return h("div.vurf-card.vurf-graph-outcome", { "aria-live": "polite" },
    h("p.vurf-graph-answer", answer.text || "(empty)", " ", verdict([answer])),
    chances.length > 0 && h("p.vurf-muted", chances.join(" · ")),
    remark("Was", answer.was), remark("Ground truth", answer.ground_truth),
    answer.notes.map((text) => h("p.vurf-note", text)));
}

function contextList(store, context) {
  if (!context.length) return h("p.vurf-muted", "It sees no other answer.");
  return h("div", h("p.vurf-muted", "It sees, in this order:"), h("ol.vurf-graph-context",
    context.map(([[offset, qid, object], seen]) => h("li",
      h("button.vurf-button", { onclick: () => store.choose({ qid, object, index: store.index + offset }) },
        [qid, object, offset && "previous frame"].filter((part, place) => part || !place).join(", ")),
      h("span", seen?.text ?? store.nodes.get(qid).title)))));
}

function whatIfForm(store, node, answer) {
  const parts = node.choices.length > 1 ? answer.text.split(", ") : [answer.text];
  const about = (place) => ({ "aria-label": `Your answer${place ? `, part ${place + 1}` : ""}`, "data-focus": `answer ${place}` });
  const inputs = node.choices.length
    ? node.choices.map((group, place) => h("select.vurf-input", about(place),
      group.map((choice) => h("option", { selected: choice === parts[place] }, choice))))
    : [h("input.vurf-input", { ...about(0), placeholder: "What if the answer were…", required: true })];
  const everywhere = h("input", { type: "checkbox" });
  const where = () => ({
    qid: node.qid, object: everywhere.checked && !answer.object ? null : answer.object,
    frame: everywhere.checked ? null : store.frames.get(store.index).number,
  });
  function onsubmit(event) {
    event.preventDefault();
    store.act("override", { ...where(), text: inputs.map((input) => input.value).join(", ") });
  }
  return h("form.vurf-row.vurf-graph-form", { onsubmit, "aria-label": "What if" }, inputs,
    h("button.vurf-button.is-primary", { type: "submit", "data-focus": "override" }, "Set"),
    answer.ground_truth !== null && answer.source !== "ground truth" &&
      h("button.vurf-button", { type: "button", "data-focus": "override", onclick: () => store.act("use_truth", where()) }, "Use ground truth"),
    h("label.vurf-row", everywhere, "in every frame"));
}
