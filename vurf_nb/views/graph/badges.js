// The marks on nodes and answers. Each is a word or a sign, never a colour alone.
import { h } from "../dom.js";

const TONES = { "ground truth": "is-good", program: "is-program", override: "is-warn", changed: "is-accent" };
const WORDS = { override: "set by you" };

export function badge(name, label = WORDS[name] ?? name) {
  return h(`span.vurf-badge.${TONES[name] ?? ""}`, label);
}

/** How a node's answers came about; with none yet, how they will. */
export function marksOf(node, answers) {
  if (!answers.length) return node.marks;
  const sources = answers.map((answer) => answer.source).filter((source) => source !== "model");
  const changed = answers.some((answer) => answer.was !== null && answer.source !== "override");
  return [...new Set(sources), ...(changed ? ["changed"] : [])];
}

export function verdict(answers) {
  const scores = answers.map((answer) => answer.score).filter((score) => score !== null);
  if (!scores.length) return null;
  const [sign, label, tone] = scores.every((score) => score === 1) ? ["✓", "right", "good"]
    : scores.some(Boolean) ? ["≈", "partly right", "warn"] : ["✗", "wrong", "bad"];
  return h(`span.vurf-graph-verdict.is-${tone}`, { role: "img", "aria-label": label, title: label }, sign);
}
