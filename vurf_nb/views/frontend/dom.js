// Building elements in which text stays text.

/** `h("button.vurf-button", { onclick, "aria-label": "Play" }, "text", child, [more])` */
export function h(selector, ...rest) {
  const [name, ...classes] = selector.split(".");
  return fill(document.createElement(name), classes, rest);
}

/** As `h`, for SVG elements. */
export function svg(selector, ...rest) {
  const [name, ...classes] = selector.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), classes, rest);
}

/** The nodes of markup that `markup.tag` made, and so escaped, in Python. */
export function fromPython(markup) {
  const template = document.createElement("template");
  template.innerHTML = markup;
  return template.content;
}

function fill(element, classes, rest) {
  element.classList.add(...classes.filter(Boolean));
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isGiven(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...rest.flat(Infinity).filter(isGiven));
  return element;
}

function isGiven(value) {
  return value !== null && value !== undefined && value !== false;
}
