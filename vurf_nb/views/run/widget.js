// The widget: a viewer, and the controls that need the kernel.
import { fromPython } from "../dom.js";
import { mount } from "../mount.js";
import { addEditor } from "./editor.js";
import { addKeeping } from "./keeping.js";
import { addMending } from "./mending.js";
import { Clips } from "./screen.js";
import { Viewer } from "./viewer.js";

function renderScene(context) {
  const kernel = mount(context, { live: false });
  const { body, get } = kernel;
  const urlOf = async (key) =>
    URL.createObjectURL(new Blob([await get("clip", { key })], { type: "video/mp4" }));
  const [clips, memory] = [new Clips(urlOf), {}];
  let viewer;

  kernel.watch("revision", async (revision) => {
    // Without a kernel no scene comes, and the static twin stays.
    const scene = await get("scene").catch((error) => console.warn("vurf_nb:", error.message));
    if (!scene || revision !== context.model.get("revision")) return;
    const hadFocus = body.contains(document.activeElement);
    viewer?.dispose();
    clips.keepOnly(Object.keys(scene.clips));
    body.replaceChildren(fromPython(scene.html));
    viewer = new Viewer(body, scene, clips, memory);
    if (scene.mend) {
      addEditor(body.querySelector(".vurf-program"), scene.mend.program, kernel);
      addMending(viewer, scene.mend, kernel);
      addKeeping(body.querySelector(".vurf-footer"), kernel);
    }
    kernel.goLive();
    if (hadFocus)
      body.querySelector(".is-selected .vurf-step-name")?.focus({ preventScroll: true });
  });

  return () => {
    viewer?.dispose();
    clips.keepOnly([]);
  };
}

export default { render: renderScene };
