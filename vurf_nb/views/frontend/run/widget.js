// The widget of one run, or of one video.
import { mount } from "../mount.js";
import { addLiveRun } from "./live.js";

function render(context) {
  const kernel = mount(context, { live: false });
  return addLiveRun(kernel.body, context.model, kernel);
}

export default { render };
