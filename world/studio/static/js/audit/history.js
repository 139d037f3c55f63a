// Precision and recall, month over month.

import { chart } from "../chart.js";
import { el } from "../dom.js";
import { card, cells, empty, table } from "../widgets.js";
import { month, percent, t } from "../words.js";

const MEASURES = { precision: "var(--devoted)", recall: "var(--accent)" };

/** Its value and a note on it. */
export function estimated(estimate) {
  if (estimate?.lacks_evidence) return [t("audit.no_evidence"), t("audit.expired")];
  if (estimate?.value == null) return ["–", t("audit.needs_marks")];
  return [
    percent(estimate.value),
    t("audit.interval", { low: percent(estimate.low), high: percent(estimate.high) }),
  ];
}

export function historyCard(periods) {
  if (!periods.length) return card(t("audit.history"), empty(t("audit.no_marks")));
  const shown = (estimate) => {
    const [value, detail] = estimated(estimate);
    return [el("strong", value), " ", el("span.aside", detail)];
  };
  const rows = periods.map(({ period, precision, recall }) =>
    el("tr", cells(period, shown(precision), shown(recall))),
  );
  const headings = [t("audit.period"), t("audit.precision"), t("audit.recall")];
  return card(t("audit.history"), [historyChart(periods), table(headings, rows)]);
}

function historyChart(periods) {
  const startOf = ({ period }) => Date.parse(period.split("..")[0]);
  const series = Object.entries(MEASURES).map(([measure, colour]) => ({
    label: t(`audit.${measure}`),
    colour,
    points: periods
      .filter((each) => each[measure].value !== null)
      .map((each) => ({
        at: startOf(each),
        value: 100 * each[measure].value,
        range: [100 * each[measure].low, 100 * each[measure].high],
        note: `${each.period}: ${estimated(each[measure]).join(", ")}`,
      })),
  }));
  const ticks = periods.map((each) => ({ at: startOf(each), label: month(startOf(each)) }));
  return chart({ title: t("audit.history"), series, top: 100, ticks, width: 560 });
}
