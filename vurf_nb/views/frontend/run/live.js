// A run in a widget: a viewer, and the controls that need the kernel.
import { fromPython, h } from "../dom.js";
import { addEditor } from "../editor.js";
import { redraw } from "../redraw.js";
import { forgetSaved } from "../saving.js";
import { addFooterButtons } from "./footer.js";
import { addOverrideControls } from "./overrides.js";
import { Clips } from "./screen.js";
import { Viewer } from "./viewer.js";

const EDITOR = { key: "the program", submit: "Run", hint: "Only what changed is run again." };

/** Keeps the kernel's `content` drawn in `body`. Gives the function that releases it. */
export function addLiveRun(body, model, kernel) {
  const { get } = kernel;
  const urlOf = async (key) =>
    URL.createObjectURL(new Blob([await get("clip", { key })], { type: "video/mp4" }));
  const [clips, viewState, tray] = [new Clips(urlOf), {}, h("div.vurf-tray")];
  let viewer;

  function draw(content) {
    viewer?.dispose();
    clips.keepOnly(Object.keys(content.clips ?? {}));
    if (!content.html) return body.replaceChildren();
    body.replaceChildren(fromPython(content.html));
    viewer = new Viewer(body, content, clips, viewState);
    if (!content.controls) return;
    const edit = (program) => kernel.act("edit", { program });
    addEditor(body.querySelector(".vurf-program"), content.controls.program, edit, kernel, EDITOR);
    addOverrideControls(viewer, content.controls, kernel);
    forgetSaved(tray);
    addFooterButtons(body.querySelector(".vurf-footer"), tray, content.controls, kernel);
  }

  kernel.watch("revision", async (revision) => {
    // Without a kernel no content comes, and the static twin stays.
    const content = await get("content").catch((error) => console.warn("vurf_nb:", error.message));
    if (!content || revision !== model.get("revision")) return;
    const { lostFocus } = redraw(body, () => draw(content));
    kernel.goLive();
    if (lostFocus)
      body.querySelector(".is-selected .vurf-step-name")?.focus({ preventScroll: true });
  });

  return () => {
    viewer?.dispose();
    clips.keepOnly([]);
  };
}
