// Makes the diagram that Python drew respond: to clicks, to arrow keys and to new answers.
import { fromPython, h } from "../dom.js";
import { refill } from "./refill.js";

const ARROW_STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

export function diagram(store) {
  const listeners = { onclick: (event) => store.follow(event), onkeydown: step };
  const element = h("div.vurf-graph-scroll", listeners, fromPython(store.structure.diagram));
  const buttons = [...element.querySelectorAll(".vurf-graph-node")];

  function step(event) {
    if (!(event.key in ARROW_STEPS)) return;
    event.preventDefault();
    event.stopPropagation();
    const next = buttons[buttons.indexOf(event.target) + ARROW_STEPS[event.key]];
    next?.focus();
    next?.click();
  }

  function update() {
    const seen = new Set(store.panel.context.map(([offset, qid]) => `${offset} ${qid}`));
    for (const part of element.querySelectorAll("[data-qid]")) {
      const { offset, qid, to = store.qid } = part.dataset;
      part.classList.toggle("is-lit", to === store.qid && seen.has(`${offset} ${qid}`));
    }
    for (const button of buttons) {
      const { qid } = button.dataset;
      button.tabIndex = qid === store.qid ? 0 : -1;
      button.setAttribute("aria-pressed", qid === store.qid);
      refill(button, store.node(qid).label);
    }
  }
  return { element, update };
}
