// The hits of a search: each picture plays its span when it is pressed.
import { fromPython, h } from "../dom.js";
import { mount } from "../mount.js";

function render(context) {
  const { body, get, goLive } = mount(context, { live: false });
  const urls = [];

  async function play(screen, button) {
    button.disabled = true;
    try {
      const data = await get("clip", { at: Number(screen.dataset.hit) });
      urls.push(URL.createObjectURL(new Blob([data], { type: "video/mp4" })));
      const video = h("video", { src: urls.at(-1), controls: true, autoplay: true });
      video.addEventListener("play", () => {
        for (const other of body.querySelectorAll("video")) if (other !== video) other.pause();
      });
      screen.replaceChildren(video);
      video.focus({ preventScroll: true });
    } catch (error) {
      screen.replaceChildren(h("div.vurf-error", { role: "alert" }, error.message));
    }
  }

  get("gallery").then((markup) => {
    body.replaceChildren(fromPython(markup));
    for (const screen of body.querySelectorAll(".vurf-hit-screen:has(img)")) {
      const label = `Play hit ${screen.dataset.hit}`;
      const button = h("button", { "aria-label": label, onclick: () => play(screen, button) }, "▶");
      screen.append(button);
    }
    goLive();
  });

  return () => {
    for (const url of urls) URL.revokeObjectURL(url);
  };
}

export default { render };
