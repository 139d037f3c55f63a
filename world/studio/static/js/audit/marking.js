// The sample's rows, marked by keyboard or mouse.

import { el, fill } from "../dom.js";
import { may } from "../key.js";
import { remember } from "../links.js";
import { cells, empty, table, tag } from "../widgets.js";
import { moment, t, term } from "../words.js";

const MARKS = { r: true, w: false, u: null };
const MOVES = { s: 1, j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

export function marking({ id, rows }, names, unsaved, firstRow, signal) {
  const markOf = (row) => (unsaved.marks[row.row] ?? row).right;
  const places = [
    rows.findIndex((row) => row.row === firstRow),
    rows.findIndex((row) => markOf(row) === null),
  ];
  let current = places.find((place) => place >= 0) ?? 0;
  let waiting = {};
  const lines = rows.map((row, place) => el("tr", { onclick: () => moveTo(place) }));

  function draw(place) {
    const row = rows[place];
    const right = (waiting[row.row] ?? row).right;
    const choice = (value, name) =>
      el(
        `button.mark.${name}`,
        {
          type: "button",
          disabled: !may("designer"),
          "aria-pressed": right === value,
          onclick: () => mark(place, right === value ? null : value),
        },
        t(`audit.${name}`),
      );
    const happened = [
      el(
        "p",
        row.happened,
        " ",
        row.flags.map((flag) => tag(term("flag", flag), "bad")),
      ),
      row.kept_as && row.kept_as !== row.happened && el("p.aside", t("audit.kept_as", { text: row.kept_as })),
      el("p.aside", row.why),
    ];
    const verdict = tag(t(row.kept ? "audit.kept" : "audit.not_kept"), row.kept ? "notable" : "plain");
    fill(
      lines[place],
      cells([el("p", names.get(row.npc)), el("time", moment(row.at))], happened, verdict, [
        choice(true, "right"),
        choice(false, "wrong"),
        unsaved.hasFailed && row.row in waiting && el("p", tag(t("audit.unsaved"), "bad")),
      ]),
    );
  }

  function mark(place, right) {
    if (may("designer")) unsaved.add(id, rows[place].row, right);
  }

  function drawChanges() {
    const before = waiting;
    waiting = unsaved.marks;
    rows.forEach(({ row }, place) => (row in before || row in waiting) && draw(place));
  }

  function moveTo(place) {
    current = Math.max(0, Math.min(rows.length - 1, place));
    lines.forEach((line, each) => (line.ariaCurrent = each === current));
    lines[current].scrollIntoView({ block: "nearest" });
    if (lines[current].isConnected) remember({ row: rows[current].row });
  }

  function onKey(event) {
    if (event.target.closest("input, select, dialog") || event.ctrlKey || event.metaKey || event.altKey)
      return;
    // By the key's place too, which an input method for Chinese leaves as it is.
    const key = [event.key, event.code.replace("Key", "").toLowerCase()].find(
      (each) => each in MARKS || each in MOVES,
    );
    if (!key) return;
    event.preventDefault();
    const place = current;
    moveTo(place + (MOVES[key] ?? (key === "u" ? 0 : 1)));
    if (key in MARKS) mark(place, MARKS[key]);
  }

  if (!rows.length) return empty(t("audit.no_rows"));
  waiting = unsaved.marks;
  rows.forEach((_, place) => draw(place));
  unsaved.addEventListener("change", drawChanges, { signal });
  moveTo(current);
  addEventListener("keydown", onKey, { signal });
  return el(
    "div.scrolls.marking",
    table(["NPC", t("audit.happened"), t("audit.verdict"), t("audit.mark")], lines),
  );
}
