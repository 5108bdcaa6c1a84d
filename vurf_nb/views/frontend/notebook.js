// What a widget needs of the notebook round it. JupyterLab and Notebook 7 give their document as
// the widget manager's `context`; other front ends have none.

const ENDED = ["restarting", "autorestarting", "starting", "terminating", "dead"];

/** Call `end` once the widget has no kernel, which may be at once. */
export function onKernelEnd({ model, el }, end) {
  const check = () => el.closest(".jupyter-widgets-disconnected") && end();
  model.on("comm_live_update", check);
  check();
  // The widget manager notices only a restart that was asked for in this tab.
  const kernel = model.widget_manager?.kernel;
  const onStatus = (_, status) => ENDED.includes(status) && end();
  kernel?.statusChanged?.connect(onStatus);
  kernel?.disposed?.connect(end);
  model.on("comm:close", () => {
    kernel?.statusChanged?.disconnect(onStatus);
    kernel?.disposed?.disconnect(end);
  });
}

/**
 * Write the twin into the notebook. The kernel updates it by its display id, but a page that was
 * loaded after the cell began has no such ids.
 */
export async function storeTwin(model, fetchTwin) {
  const [cells, revision] = [
    model.widget_manager?.context?.model?.cells,
    model.get("twin_revision"),
  ];
  if (!cells) return;
  const data = await fetchTwin();
  if (revision !== model.get("twin_revision")) return;
  for (const { outputs } of cells) {
    for (let at = 0; at < (outputs?.length ?? 0); at++) {
      const html = [outputs.get(at).data["text/html"]].flat().join("");
      if (html.includes(`vurf-twin-${model.get("twin_id")}`) && html !== data["text/html"]) {
        outputs.set(at, { ...outputs.get(at).toJSON(), data });
      }
    }
  }
}
