// A chart of values over time.

import { el, svg } from "./dom.js";
import { shortDay, t } from "./words.js";

const MARGIN = { top: 16, right: 14, bottom: 24, left: 34 };
const DAY_MS = 86_400_000;
const MOST_TICKS = 6;
const ROOM_AT_THE_ENDS = 0.08;

/**
 * `series` have a `label`, a `colour` and `points` of `{ at, value, note }`, oldest first.
 * A point with a note is marked. With `steps`, a value holds until the next. A point's `range` is drawn
 * as a whisker. `ticks` of `{ at, label }` take the place of the days.
 */
export function chart({ title, series, top, now, steps = false, ticks = null, width = 720, height = 190 }) {
  const times = [...series.flatMap((each) => each.points), ...(ticks ?? [])].map((point) => point.at);
  const room = ticks ? ROOM_AT_THE_ENDS * Math.max(DAY_MS, Math.max(...times) - Math.min(...times)) : 0;
  const end = Math.max(...times) + room;
  const start = Math.min(Math.min(...times) - room, ticks ? end : end - DAY_MS);
  const x = (at) => MARGIN.left + ((at - start) / (end - start)) * (width - MARGIN.left - MARGIN.right);
  const y = (value) => MARGIN.top + (1 - value / top) * (height - MARGIN.top - MARGIN.bottom);

  const levels = [0, top / 2, top].map((value) => [
    svg("line.rule", { x1: x(start), x2: x(end), y1: y(value), y2: y(value) }),
    svg("text", { x: MARGIN.left - 6, y: y(value) + 4, "text-anchor": "end" }, String(value)),
  ]);
  const labels = ticks?.filter((_, place) => place % Math.ceil(ticks.length / MOST_TICKS) === 0);
  const days = (labels ?? daysBetween(start, end)).map(({ at, label }) =>
    svg("text", { x: x(at), y: height - 6, "text-anchor": at === end ? "end" : "middle" }, label),
  );
  const today = now !== undefined && [
    svg("line.now", { x1: x(now), x2: x(now), y1: y(top), y2: y(0) }),
    svg("text", { x: x(now), y: MARGIN.top - 5, "text-anchor": "middle" }, t("common.now")),
  ];
  const lines = series.map(({ points, colour }) => {
    const moves = points.map(({ at, value }, place) =>
      steps && place ? `H${x(at)}V${y(value)}` : `${place ? "L" : "M"}${x(at)},${y(value)}`,
    );
    const marks = points
      .filter((point) => point.note)
      .map(({ at, value, note }) => svg("circle", { cx: x(at), cy: y(value), r: 3.5 }, svg("title", note)));
    const whiskers = points
      .filter((point) => point.range)
      .map(({ at, range }) => svg("path.whisker", { d: `M${x(at)},${y(range[0])}V${y(range[1])}` }));
    return svg(
      "g.series",
      { style: { "--colour": colour } },
      whiskers,
      svg("path", { d: moves.join("") }),
      marks,
    );
  });
  return el(
    "figure.chart",
    svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title },
      levels,
      days,
      today,
      lines,
    ),
    legend(series),
  );
}

export function legend(items) {
  return el(
    "figcaption.legend",
    items.map(({ label, colour }) => el("span", { style: { "--colour": colour } }, label)),
  );
}

function daysBetween(start, end) {
  const step = Math.ceil((end - start) / DAY_MS / MOST_TICKS) * DAY_MS;
  const first = Math.ceil(start / DAY_MS) * DAY_MS;
  const days = Array.from(
    { length: Math.floor((end - first) / step) + 1 },
    (_, place) => first + place * step,
  );
  return days.map((at) => ({ at, label: shortDay(at) }));
}
