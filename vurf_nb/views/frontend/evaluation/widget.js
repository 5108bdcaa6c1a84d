// A report: its scores, a page of questions whose runs open in place, and the statistics.
import { fromPython, h } from "../dom.js";
import { mount } from "../mount.js";
import { redraw } from "../redraw.js";

function groupButtons({ groups, group }, act) {
  return groups.map(([name, count]) => {
    const onclick = () => act("list", { group: name, start: 0 });
    const attributes = { onclick, "aria-pressed": String(name === group) };
    return h("button.vurf-button", attributes, `${name} (${count})`);
  });
}

function pager({ group, start, size, total }, act) {
  if (total <= size) return null;
  const button = (label, to) => {
    const onclick = () => act("list", { group, start: to });
    const disabled = to < 0 || to >= total;
    return h("button.vurf-button", { onclick, disabled, "data-repeats": true }, label);
  };
  const range = h("span.vurf-muted", `${start + 1} to ${Math.min(start + size, total)}`);
  const buttons = [button("Previous", start - size), button("Next", start + size)];
  return h("span.vurf-row.vurf-push", range, buttons);
}

function render(context) {
  const { body, watch, act } = mount(context);
  const [overview, controls, list] = [h("div"), h("div.vurf-row"), h("div")];
  const run = h("div.vurf-card.vurf-stack.vurf-opened");
  const statistics = h("div", fromPython(context.model.get("statistics")));
  body.append(overview, controls, list, statistics);

  list.addEventListener("click", ({ target }) => {
    const button = target.closest("button.vurf-verdict");
    if (!button) return;
    if (button.getAttribute("aria-expanded") === "true") act("shut");
    else act("open", { id: button.dataset.id, method: button.dataset.method });
  });

  watch("overview", (markup) => overview.replaceChildren(fromPython(markup)));
  watch("page", (page) => {
    const buttons = [...groupButtons(page, act), pager(page, act)].filter(Boolean);
    redraw(controls, () => controls.replaceChildren(...buttons));
    list.replaceChildren(fromPython(page.html));
  });
  watch("opened", ({ id, method, html }) => {
    run.remove();
    run.replaceChildren(fromPython(html ?? ""));
    for (const button of list.querySelectorAll("button.vurf-verdict")) {
      const isOpen = button.dataset.id === id && button.dataset.method === method;
      button.setAttribute("aria-expanded", isOpen);
      if (isOpen) button.closest(".vurf-case").append(run);
    }
  });
}

export default { render };
