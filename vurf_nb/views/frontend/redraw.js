// Drawing a part anew without losing what the user had typed, opened or focused in it.

/** Call `draw`, which replaces `root`'s content. Parts are matched by their labels. */
export function redraw(root, draw) {
  const before = labelled(root);
  const focused = document.activeElement;
  const hadFocus = root.contains(focused);
  draw();
  for (const [label, now] of labelled(root)) {
    const was = before.get(label);
    if (!was) continue;
    if (now.matches("summary")) now.parentElement.open = was.parentElement.open;
    // A field whose own value has changed, as by Set, starts again from that.
    if (now.matches("input") && now.defaultValue === was.defaultValue) now.value = was.value;
    if (was !== focused) continue;
    now.focus({ preventScroll: true });
    if (now.matches("textarea")) now.setSelectionRange(was.selectionStart, was.selectionEnd);
  }
  return { lostFocus: hadFocus && !root.contains(document.activeElement) };
}

function labelled(root) {
  const parts = new Map();
  for (const part of root.querySelectorAll("input, textarea, button, summary")) {
    let label = `${part.tagName} ${part.getAttribute("aria-label") ?? part.textContent}`;
    while (parts.has(label)) label += "+";
    parts.set(label, part);
  }
  return parts;
}
