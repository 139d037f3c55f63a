// The parts that several pages share.

import { el, fill } from "./dom.js";
import { fraction, t } from "./words.js";

const NOTICE_MS = 4000;
const FAULT_MS = 12000;
const PAGE_SIZE = 25;

export function notify(content, { isFault = false } = {}) {
  const onclick = (event) => event.target.closest("details") || notice.remove();
  const notice = el(isFault ? "div.notice.fault" : "div.notice", { onclick }, content);
  fill(document.getElementById("notices"), notice);
  setTimeout(() => notice.remove(), isFault ? FAULT_MS : NOTICE_MS);
}

/** What went wrong. A control `within` whose name is the refused field is marked, and named by its label. */
export function faultsOf(error, within = null) {
  const controls = [...(within?.querySelectorAll("[name]") ?? [])];
  for (const control of controls) control.ariaInvalid = null;
  return (error.faults ?? [{ text: error.message }]).map(({ field, text, original }) => {
    const named = controls.filter(({ name }) =>
      `${field}.`.replaceAll("[", ".[").startsWith(`${name}.`.replaceAll("[", ".[")),
    );
    const control = named.toSorted((one, other) => other.name.length - one.name.length)[0];
    if (control) control.ariaInvalid = "true";
    const title = control?.matches("fieldset") ? control : control?.closest("fieldset");
    const labels = [title?.querySelector("legend"), control?.closest("label")?.querySelector("span")];
    const where = labels.filter(Boolean).map((label) => label.textContent);
    return el(
      "div",
      where.length ? t("common.fault", { where: where.join(" · "), text }) : text,
      original && el("details", el("summary", t("common.original")), el("p", { lang: "en" }, original)),
    );
  });
}

/** It rests while its work is under way, so that a double click does nothing twice. */
export function button(label, work, kind = "plain") {
  const node = el(`button.${kind}`, { type: "button", onclick: () => during(node, work) }, label);
  return node;
}

export function form(selector, work, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    during(node, work);
  };
  const node = el(selector, { onsubmit }, ...children);
  return node;
}

async function during(node, work) {
  if (node.ariaBusy) return;
  node.ariaBusy = "true";
  try {
    await work();
  } finally {
    node.ariaBusy = null;
  }
}

/** Resolves to whether it was confirmed. If `work` fails, the dialog stays open with what was typed. */
export function ask(title, content, confirm, work = () => {}) {
  const fault = el("div.fault", { role: "alert" });
  async function submit() {
    try {
      await work();
      dialog.close("yes");
    } catch (error) {
      fill(fault, faultsOf(error, dialog));
    }
  }
  const choices = el(
    "div.row.end",
    button(t("common.cancel"), () => dialog.close()),
    el("button.primary", confirm),
  );
  const dialog = el("dialog", form("form.stack", submit, el("h2", title), content, fault, choices));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}

export function field(label, control, hint = null) {
  return el("label.field", el("span", label), control, hint && el("small", hint));
}

/** `options` are pairs of a value and its label. */
export function select(options, chosen, attributes = {}) {
  const choices = options.map(([value, label]) => el("option", { value, selected: value === chosen }, label));
  return el("select", attributes, choices);
}

/** `controls` stand beside the title. */
export function card(title, content, controls = null) {
  return el("section.card", { "aria-label": title }, el("header", el("h2", title), controls), content);
}

export function tag(text, kind = "plain") {
  return el(`span.tag.${kind}`, text);
}

export function empty(text) {
  return el("p.empty", text);
}

export function bar(share, colour = "var(--accent)") {
  return el("span.bar", { style: { "--share": Math.max(0, Math.min(1, share)), "--colour": colour } });
}

export function meter(label, share, shown = fraction(share), colour = undefined) {
  return el("div.meter", el("span", label), bar(share, colour), el("span.number", shown));
}

export function reasons(items) {
  return el(
    "ul.reasons",
    [...new Set(items.map((reason) => reason.text))].map((text) => el("li", text)),
  );
}

/** `options` are pairs of a value and its label. `choose(null)` leaves none of them chosen. */
export function tabs(options, onchoose) {
  const buttons = options.map(([value, label]) =>
    el("button", { type: "button", role: "tab", onclick: () => node.choose(value) }, label),
  );
  const node = el("div.tabs", { role: "tablist" }, buttons);
  node.choose = (chosen) => {
    node.chosen = chosen;
    buttons.forEach((each, place) => (each.ariaSelected = options[place][0] === chosen));
    return chosen === null ? null : onchoose(chosen);
  };
  return node;
}

/** A list of the API, which grows by a page at a click. */
export async function paged(selector, resource, query, show, whenEmpty) {
  const list = el(selector);
  const more = button(t("common.more"), load, "quiet");
  let after = null;
  async function load() {
    const page = await resource.get({ ...query, after, limit: PAGE_SIZE });
    list.append(...(await Promise.all(page.items.map(show))));
    after = page.next;
    more.hidden = !after;
  }
  await load();
  return list.children.length ? el("div.scrolls", list, more) : empty(whenEmpty);
}

export function table(headings, rows) {
  const head = el(
    "thead",
    el(
      "tr",
      headings.map((heading) => el("th", heading)),
    ),
  );
  return el("table", head, el("tbody", rows));
}

export function cells(...values) {
  return values.map((value) => el("td", value));
}
