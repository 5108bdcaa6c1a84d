// The exported page: a viewer on the clips that the file holds.
import { Clips } from "./screen.js";
import { Viewer } from "./viewer.js";

const exported = JSON.parse(document.getElementById("content").textContent);

async function embeddedUrl(key) {
  const { url, error } = exported.media[key];
  if (error) throw new Error(error);
  return url;
}

new Viewer(document.querySelector(".vurf"), exported, new Clips(embeddedUrl), {});
