// Editing the program in place, with the checker's diagnostics at their lines.
import { h } from "../dom.js";

const CHECK_DELAY_MS = 250;

const LABELS = { submit: "Run", hint: "Only what changed is run again." };

export function addEditor(container, program, { act, get }, labels = LABELS) {
  const listing = [...container.children];
  const edit = h(
    "button.vurf-button.vurf-edit",
    { onclick: open, "aria-label": "Edit the program" },
    "Edit",
  );
  container.append(edit);

  function open() {
    const editor = new Editor(
      program,
      get,
      (text) => act("edit", { program: text }),
      close,
      labels,
    );
    container.replaceChildren(editor.element);
    editor.input.focus();
  }

  function close() {
    container.replaceChildren(...listing, edit);
    edit.focus();
  }
}

class Editor {
  constructor(program, get, run, cancel, { submit, hint }) {
    Object.assign(this, { get, run });
    const onkeydown = (event) => {
      if (event.key === "Escape") cancel();
      else if (event.key === "Enter" && (event.ctrlKey || event.metaKey || event.shiftKey))
        this.submit();
      else return;
      event.preventDefault();
      event.stopPropagation();
    };
    const oninput = () => this.changed();
    this.input = h(
      "textarea",
      { "aria-label": "Program", spellcheck: "false", onkeydown, oninput },
      program,
    );
    // The same text, unseen, lies under the input. It gives the height, the numbers and the marks.
    this.lines = h("ol.vurf-code.vurf-listing", { "aria-hidden": "true" });
    this.faults = h("div.vurf-stack", { "aria-live": "polite" });
    this.element = h(
      "div.vurf-stack",
      h("div.vurf-editor", this.lines, this.input),
      this.faults,
      h(
        "div.vurf-row",
        h("button.vurf-button.is-primary", { onclick: () => this.submit() }, submit),
        h("button.vurf-button", { onclick: cancel }, "Cancel"),
        h("span.vurf-muted", hint),
      ),
    );
    this.draw([]);
  }

  changed() {
    this.draw(this.diagnostics);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.check(), CHECK_DELAY_MS);
  }

  async check() {
    const program = this.input.value;
    const diagnostics = await this.get("diagnostics", { program });
    if (program === this.input.value) this.draw(diagnostics);
    return !diagnostics.some(isError);
  }

  async submit() {
    if (await this.check()) this.run(this.input.value);
  }

  draw(diagnostics) {
    this.diagnostics = diagnostics;
    const tone = (found) => (found.some(isError) ? "is-bad" : found.length ? "is-warn" : "");
    const line = (text, at) =>
      h(`li.${tone(diagnostics.filter((d) => d.line === at + 1))}`, h("code", text || " "));
    const fault = (d) =>
      h(
        isError(d) ? "div.vurf-error" : "div.vurf-note",
        `Line ${d.line}: ${d.cause} ${d.suggestion}`,
      );
    this.lines.replaceChildren(...this.input.value.split("\n").map(line));
    this.faults.replaceChildren(...diagnostics.map(fault));
    this.faults.hidden = diagnostics.length === 0;
    this.input.setAttribute("aria-invalid", diagnostics.some(isError));
  }
}

function isError({ severity }) {
  return severity === "error";
}
