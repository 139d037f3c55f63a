// Controls that each edit one part of a draft. What has no control stays as it is.

import { el, fill } from "../dom.js";
import { button, field, select } from "../widgets.js";
import { t } from "../words.js";

/** A place in a draft, such as `draft.at("voice", "lines", 0)`. */
export class Part {
  constructor(root, onchange, path = []) {
    Object.assign(this, { root, onchange, path });
  }

  at(...keys) {
    return new Part(this.root, this.onchange, [...this.path, ...keys]);
  }

  /** As the server names a field. */
  get name() {
    return this.path
      .map((key, place) => (typeof key === "number" ? `[${key}]` : place ? `.${key}` : key))
      .join("");
  }

  get value() {
    return this.path.reduce((within, key) => within?.[key], this.root);
  }

  /** Null takes it out, so that its default holds. */
  set value(value) {
    const holder = this.path.slice(0, -1).reduce((within, key) => (within[key] ??= {}), this.root);
    if (value === null) delete holder[this.path.at(-1)];
    else holder[this.path.at(-1)] = value;
    this.onchange();
  }
}

function bound(control, part, read) {
  control.name = part.name;
  control.addEventListener("input", () => (part.value = read()));
  return control;
}

export function text(part, label, hint = null, attributes = {}) {
  const input = el("input", { value: part.value, ...attributes });
  return field(
    label,
    bound(input, part, () => input.value.trim() || null),
    hint,
  );
}

export function paragraph(part, label, hint = null) {
  const area = el("textarea", { rows: 2 }, part.value);
  return field(
    label,
    bound(area, part, () => area.value.trim() || null),
    hint,
  );
}

export const linesOf = (area) =>
  area.value
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** A list of texts, one a line. */
export function lines(part, label, hint = null) {
  const area = el("textarea", { rows: 3 }, (part.value ?? []).join("\n"));
  return field(
    t("intent.one_a_line", { what: label }),
    bound(area, part, () => linesOf(area)),
    hint,
  );
}

export function number(part, label, min, max, step = "any") {
  const input = el("input", { type: "number", min, max, step, value: part.value });
  return field(
    label,
    bound(input, part, () => (input.value ? input.valueAsNumber : null)),
  );
}

/** `on` is what it holds when it is ticked, and `then` is called after each change. */
export function flag(part, label, on = true, then = () => {}) {
  const box = el("input", { type: "checkbox", checked: Boolean(part.value), onchange: then });
  return el(
    "label.check.wraps",
    bound(box, part, () => (box.checked ? structuredClone(on) : null)),
    el("span", label),
  );
}

/** `options` are pairs of a value and its label. With `inList`, the part holds a list of the one chosen. */
export function choice(part, label, options, { inList = false } = {}) {
  const chosen = (inList ? part.value?.[0] : part.value) ?? "";
  const picker = select(
    options.some(([value]) => value === chosen) ? options : [[chosen, chosen], ...options],
    chosen,
  );
  return field(
    label,
    bound(picker, part, () => (picker.value ? (inList ? [picker.value] : picker.value) : null)),
  );
}

/** For an object that may not be empty, such as a range: it goes when its last field does. */
export function optional(part) {
  const isBlank = (value) => value === null || value?.length === 0;
  const onchange = () =>
    Object.values(part.value ?? {}).every(isBlank) ? (part.value = null) : part.onchange();
  return new Part(part.root, onchange, part.path);
}

/** Named values, such as a thing's facts. `first` is a name to offer while there are none. */
export function pairs(part, label, first = "") {
  const rows = el("div.stack.tight");
  const values = new Map();

  function add([name, value]) {
    const shown = typeof value === "string" ? value : JSON.stringify(value);
    const key = el("input", {
      value: name,
      "aria-label": t("editor.pair_name"),
      placeholder: t("editor.pair_name"),
    });
    const input = el("input", {
      value: shown,
      "aria-label": t("editor.pair_value"),
      placeholder: t("editor.pair_value"),
    });
    values.set(key, () => (input.value === shown ? value : typed(input.value.trim())));
    rows.append(el("div.row", { oninput: store }, key, input));
    return key;
  }

  function store() {
    const given = [...values].map(([key, read]) => [key.value.trim(), read()]);
    part.value = Object.fromEntries(given.filter(([name, value]) => name && value !== ""));
  }

  const present = Object.entries(part.value ?? {});
  (present.length ? present : [[first, ""]]).forEach(add);
  return el(
    "div.field",
    el("span", label),
    rows,
    el(
      "div",
      button(t("editor.add_pair"), () => add(["", ""]).focus(), "quiet"),
    ),
  );
}

function typed(text) {
  return /^(true|false|-?(0|[1-9]\d{0,14})(\.\d+)?)$/.test(text) ? JSON.parse(text) : text;
}

/** A list of like things. `controls` is given each one's part and its place, and `make` the list so far. */
export function list(part, { title, add, make, controls, mayRemove = () => true, onremove = () => {} }) {
  const node = el("div.stack");

  function show() {
    const items = part.value ?? [];
    const remove = (place) => async () => {
      if (!(await mayRemove(items[place]))) return;
      part.value = items.toSpliced(place, 1);
      onremove(items[place]);
      show();
    };
    const entry = (_, place) =>
      el(
        "fieldset.stack",
        { name: part.at(place).name },
        el("legend", t("editor.numbered", { title, number: place + 1 })),
        controls(part.at(place), place),
        el("div.row.end", button(t("common.remove"), remove(place), "quiet")),
      );
    async function append() {
      part.value = [...(part.value ?? []), await make(part.value ?? [])];
      show();
      [...node.children].at(-2).querySelector("input, textarea, select").focus();
    }
    fill(node, items.map(entry), el("div", button(add, append)));
  }

  show();
  return node;
}

/** Such as `line-3`. */
export function unusedId(stem, ids) {
  let number = 1;
  while (ids.includes(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}
