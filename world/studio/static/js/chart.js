// A chart of values over time.

import { el, svg } from "./dom.js";
import { shortDay, t } from "./words.js";

const MARGIN = { top: 16, right: 14, bottom: 24, left: 34 };
const DAY_MS = 86_400_000;
const MOST_TICKS = 6;

/**
 * `series` have a `label`, a `colour` and `points` of `{ at, value, note }`, oldest first.
 * A point with a note is marked. With `steps`, a value holds until the next.
 */
export function chart({ title, series, top, now, steps = false, width = 720, height = 190 }) {
  const times = series.flatMap((each) => each.points.map((point) => point.at));
  const end = Math.max(...times);
  const start = Math.min(...times, end - DAY_MS);
  const x = (at) => MARGIN.left + ((at - start) / (end - start)) * (width - MARGIN.left - MARGIN.right);
  const y = (value) => MARGIN.top + (1 - value / top) * (height - MARGIN.top - MARGIN.bottom);

  const levels = [0, top / 2, top].map((value) => [
    svg("line.rule", { x1: x(start), x2: x(end), y1: y(value), y2: y(value) }),
    svg("text", { x: MARGIN.left - 6, y: y(value) + 4, "text-anchor": "end" }, String(value)),
  ]);
  const days = ticks(start, end).map((at) =>
    svg("text", { x: x(at), y: height - 6, "text-anchor": at === end ? "end" : "middle" }, shortDay(at)),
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
    return svg("g.series", { style: { "--colour": colour } }, svg("path", { d: moves.join("") }), marks);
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

function ticks(start, end) {
  const step = Math.ceil((end - start) / DAY_MS / MOST_TICKS) * DAY_MS;
  const first = Math.ceil(start / DAY_MS) * DAY_MS;
  return Array.from({ length: Math.floor((end - first) / step) + 1 }, (_, place) => first + place * step);
}
