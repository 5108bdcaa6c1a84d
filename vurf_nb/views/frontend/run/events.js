// Adding, dropping and dragging events. Each change sends the whole list, as `--set` writes it.
import { h } from "../dom.js";
import { onDrag } from "./timeline.js";

const NEW_EVENT_S = 1;
const SHORTEST_EVENT_S = 0.05;
const LEAST_DRAG_PX = 3;

/** Each of `events` is `{ span_s, about }`, where `about` spells its track and its label. */
export function eventControls({ name, events, index, card, viewer, set }) {
  const player = viewer.playerOf(index);
  const spell = ({ span_s, about }) => span_s.map((s) => Number(s.toFixed(3))).join("..") + about;
  const submit = (changed) => set(changed.map(spell).join(",") || "none");

  for (const row of card.querySelectorAll("tr[data-event]")) {
    const number = Number(row.dataset.event);
    const label = `Drop event ${number + 1} of ${name}`;
    const onclick = () => submit(events.filter((_, at) => at !== number));
    row.append(h("td", h("button.vurf-drop", { onclick, title: label, "aria-label": label }, "×")));
  }
  if (!player) return [];
  for (const mark of viewer.root.querySelectorAll(`[data-lane="${index}"] [data-event]`)) {
    const number = Number(mark.dataset.event);
    makeDraggable(mark, events[number].span_s, player, (span_s) =>
      submit(events.with(number, { ...events[number], span_s })),
    );
  }
  const add = () => {
    const areInstants = events.length && events.every(({ span_s }) => span_s[0] === span_s[1]);
    const length = areInstants ? 0 : NEW_EVENT_S;
    const end = player.timeline.within(player.time + length);
    submit([...events, { span_s: [player.timeline.within(end - length), end], about: "" }]);
  };
  const title = "Add an event at the playhead, then drag it on the timeline";
  return [h("button.vurf-button", { onclick: add, title }, "Add event")];
}

/** The mark's body moves the event, and the handles move its ends. */
function makeDraggable(mark, [start, end], player, submit) {
  const { timeline } = player;
  const place = ([a, b]) => {
    mark.style.setProperty("--a", a);
    mark.style.setProperty("--b", b);
  };
  const grip = (element, spanAfter, watched) => {
    let [from, span] = [null, null];
    const move = (event) => {
      if (event.type === "pointerdown") {
        event.stopPropagation();
        [from, span] = [event, null];
        return player.seek(timeline.timeAt(event));
      }
      if (!span && Math.abs(event.clientX - from.clientX) < LEAST_DRAG_PX) return;
      span = spanAfter(timeline.timeAt(event) - timeline.timeAt(from));
      place(span);
      player.seek(span[watched]);
    };
    onDrag(element, move, async () => {
      if (span && !(await submit(span))) place([start, end]);
    });
    return element;
  };
  const slid = (by) => {
    const shift = Math.min(Math.max(by, timeline.start_s - start), timeline.end_s - end);
    return [start + shift, end + shift];
  };
  grip(mark, slid, 0).classList.add("is-draggable");
  if (start === end) return;
  const handle = (side) => h(`div.vurf-handle.${side}`, { title: "Drag to change the event" });
  const newStart = (by) => [timeline.within(Math.min(start + by, end - SHORTEST_EVENT_S)), end];
  const newEnd = (by) => [start, timeline.within(Math.max(end + by, start + SHORTEST_EVENT_S))];
  mark.append(grip(handle("is-start"), newStart, 0), grip(handle("is-end"), newEnd, 1));
}
