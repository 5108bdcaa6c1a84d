// The graph in layers: a button for each node, over its edges.
import { h, svg } from "../dom.js";
import { badge, marksOf, verdict } from "./badges.js";
import { joined } from "./store.js";

const ARROW_STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
const SHORT_MARKS = { "ground truth": "truth", "per object": "each" };

export function diagram(store) {
  const { width, height, nodes, inherited, edges } = store.structure;
  const paths = edges.map(({ from, path, tip: [x, y] }) =>
    svg(`g.vurf-graph-edge.${from[0] ? "is-inherited" : ""}`,
      svg("path", { d: path }), svg("polygon", { points: `${x},${y} ${x - 3},${y - 6} ${x + 3},${y - 6}` })));
  const buttons = nodes.map((node) => placed("vurf-graph-node", node, () => store.choose({ qid: node.qid })));
  const earlier = inherited.map((node) =>
    placed("vurf-graph-inherited", node, () => store.choose({ qid: node.qid, index: store.index - 1 })));
  earlier.forEach((button, place) => button.append(h("b", inherited[place].qid), ", previous frame"));

  function step(event) {
    const place = buttons.indexOf(event.target) + ARROW_STEPS[event.key];
    if (!(event.key in ARROW_STEPS)) return;
    event.preventDefault();
    event.stopPropagation();
    buttons[place]?.focus();
    buttons[place]?.click();
  }

  const canvas = h("div.vurf-graph-canvas",
    { style: `width:${width}px;height:${height}px`, role: "group", "aria-label": "Questions, in order", onkeydown: step },
    svg("svg", { width, height, "aria-hidden": "true" }, paths), earlier, buttons);

  function update() {
    const seen = (offset, qid) => store.context.some((pair) => pair[0] === offset && pair[1] === qid);
    edges.forEach(({ from, to }, place) => paths[place].classList.toggle("is-lit", to === store.qid && seen(...from)));
    inherited.forEach(({ qid }, place) => earlier[place].classList.toggle("is-lit", seen(-1, qid)));
    nodes.forEach((node, place) => {
      buttons[place].classList.toggle("is-lit", seen(0, node.qid));
      fillNode(buttons[place], node, place, store);
    });
  }
  return { element: h("div.vurf-graph-scroll", canvas), update };
}

function placed(kind, { qid, x, y, width, height }, onclick) {
  const style = `left:${x - width / 2}px;top:${y}px;width:${width}px;height:${height}px`;
  return h(`button.${kind}`, { type: "button", style, onclick, tabindex: -1, "data-qid": qid });
}

function fillNode(button, node, place, store) {
  const answers = store.answers(node.qid), frame = store.frames.get(store.index);
  const chosen = node.qid === store.qid;
  const text = answers.length ? joined(answers)
    : !store.status.frames ? `Step ${place + 1}${node.title === node.text ? "" : `: ${node.text}`}`
    : frame && !frame.asked.includes(node.qid) ? "Not asked in this frame" : "…";
  button.tabIndex = chosen ? 0 : -1;
  button.setAttribute("aria-pressed", chosen);
  button.classList.toggle("is-answered", answers.length > 0);
  const marks = marksOf(node, answers);
  const warned = answers.some((answer) => answer.notes.length);
  // Replacing what is under the pointer would swallow a click.
  const drawn = JSON.stringify([text, marks, warned, answers.map((answer) => answer.score)]);
  if (button.drawn === drawn) return;
  button.drawn = drawn;
  button.title = [node.title, text].filter(Boolean).join("\n");
  button.replaceChildren(
    h("span.vurf-graph-head", h("b", node.qid), h("span.vurf-graph-name", node.title), verdict(answers),
      warned && h("span.vurf-graph-verdict.is-warn", { role: "img", "aria-label": "has a note" }, "!")),
    h("span.vurf-graph-text", marks.map((mark) => [badge(mark, SHORT_MARKS[mark]), " "]), text));
}
