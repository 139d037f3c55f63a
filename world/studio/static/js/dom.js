// Building elements. A string only ever becomes a text node, so nothing that a user wrote can become markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

function isAttributes(value) {
  return value?.constructor === Object;
}

function present(children) {
  return children.flat(Infinity).filter((child) => child !== null && child !== undefined && child !== false);
}

function build(create, selector, parts) {
  const [tag, ...classes] = selector.split(".");
  const node = create(tag);
  if (classes.length) node.classList.add(...classes);
  if (isAttributes(parts[0])) set(node, parts.shift());
  node.append(...present(parts));
  return node;
}

/** As in `el("a.quiet", { href }, "text")`. The attributes may be left out. */
export function el(selector, ...parts) {
  return build((tag) => document.createElement(tag), selector, parts);
}

export function svg(selector, ...parts) {
  return build((tag) => document.createElementNS(SVG_NAMESPACE, tag), selector, parts);
}

export function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((rule) => node.style.setProperty(...rule));
    else if (name.startsWith("aria-")) node.setAttribute(name, value);
    else if (value === false || value === null || value === undefined) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : value);
  }
  return node;
}

export function fill(node, ...children) {
  node.replaceChildren(...present(children));
  return node;
}

/** Wraps a loader so that a slow answer never overwrites that of a later call. */
export function latest(load, show) {
  let calls = 0;
  return async (...values) => {
    const call = ++calls;
    const result = await load(...values);
    if (call === calls) show(result, ...values);
  };
}
