// Taking a result away: as a cell, a run file, a page or a clip.
import { h } from "../dom.js";

export function addKeeping(footer, kernel) {
  const tray = h("div.vurf-tray");
  const buttons = h(
    "span.vurf-row.vurf-push",
    h("button.vurf-button", { onclick: () => copyCell(tray, kernel) }, "Copy as cell"),
    saveButton("Save run", "run.json", footer, kernel),
    saveButton("Export page", "run.html", footer, kernel),
  );
  footer.append(buttons, tray);
}

/** A button that opens a form, at the end of `row`, for the file's name. */
export function saveButton(label, path, row, kernel, extra = {}) {
  function onclick() {
    const tray = row.querySelector(".vurf-tray") ?? row.appendChild(h("div.vurf-tray"));
    tray.replaceChildren(saveForm(path, tray, kernel, extra));
    tray.querySelector("input").select();
  }
  return h("button.vurf-button", { onclick }, label);
}

function saveForm(suggested, tray, { act, get }, extra) {
  let toReplace = null;
  const input = h("input.vurf-input.vurf-grow", {
    value: suggested,
    required: true,
    "aria-label": "File name",
  });
  const button = h("button.vurf-button.is-primary", "Save");
  const warning = h("span.vurf-muted", { role: "status" });
  input.addEventListener("input", () => offer(null));

  function offer(existing) {
    toReplace = existing;
    button.textContent = existing ? "Replace" : "Save";
    warning.textContent = existing ? "That file exists." : "";
  }

  async function onsubmit(event) {
    event.preventDefault();
    const path = input.value;
    if (path !== toReplace && (await get("exists", { path }))) return offer(path);
    if (await act("save", { path, ...extra })) {
      tray.replaceChildren(h("span.vurf-badge.is-good", { role: "status" }, `Saved ${path}`));
    }
  }

  const cancel = h(
    "button.vurf-button",
    { type: "button", onclick: () => tray.replaceChildren() },
    "Cancel",
  );
  return h("form.vurf-row", { onsubmit }, input, warning, button, cancel);
}

async function copyCell(tray, { get }) {
  let cell;
  try {
    cell = await get("cell");
  } catch (error) {
    return tray.replaceChildren(h("div.vurf-error", { role: "alert" }, error.message));
  }
  // Browsers refuse the clipboard to pages that are not secure, so the text is shown as well.
  const copied = await navigator.clipboard?.writeText(cell).then(
    () => true,
    () => false,
  );
  const hint = copied ? "Copied. Paste it into a new cell." : "Copy this into a new cell.";
  tray.replaceChildren(
    h("div.vurf-muted", { role: "status" }, hint),
    h("pre.vurf-code.vurf-cell", cell),
  );
}
