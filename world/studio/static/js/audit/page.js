// The monthly audit of long-term memory.

import { el, fill } from "../dom.js";
import { may } from "../key.js";
import { link, remember } from "../links.js";
import { bar, button, card, empty, field, form, tag } from "../widgets.js";
import { t, term, whole } from "../words.js";
import { estimated, historyCard } from "./history.js";
import { marking } from "./marking.js";
import { UnsavedMarks } from "./unsaved.js";

export async function auditPage({ world, query, signal }) {
  const unsaved = UnsavedMarks.of(world);
  // The report may be read just before marks from an earlier visit arrive.
  const stored = [];
  unsaved.addEventListener("stored", ({ detail }) => stored.push(detail), { signal });
  const audits = world.api.at("audits");
  const report = query.audit ? await audits.at(query.audit).get() : null;
  if (report) remember({ audit: report.id });
  const history = report?.history ?? (await audits.get()).items;
  const inputs = {
    month: el("input", { type: "month", value: query.month }),
    seed: el("input", { type: "number", required: true, value: report?.seed ?? 0 }),
    sample: el("input", { type: "number", min: 3, required: true, value: query.sample ?? 60 }),
  };

  async function run() {
    const spec = {
      month: inputs.month.value || null,
      seed: inputs.seed.valueAsNumber,
      sample: inputs.sample.valueAsNumber,
    };
    const { id } = await audits.post(spec);
    location.hash = link([world.id, "audit"], { audit: id, month: spec.month, sample: spec.sample });
  }

  const fields = Object.entries(inputs).map(([name, input]) => field(t(`audit.${name}`), input));
  const heading = el(
    "header.heading",
    el("h1", t("audit.title"), " ", el("small", report?.period)),
    form("form.row.settings", run, fields, el("button.primary", t("audit.run"))),
  );
  const warning = el("p.caveat", { role: "alert", hidden: true });
  const warn = () => {
    fill(warning, t("audit.unsaved_marks", { count: Object.keys(unsaved.marks).length })).hidden =
      !unsaved.hasFailed;
  };
  unsaved.addEventListener("change", warn, { signal });
  warn();
  const body = report
    ? reportView(world, report, unsaved, stored, query.row, signal)
    : [empty(t("audit.intro")), historyCard(history)];
  return el("div.sheet", heading, el("div.stack", warning, body));
}

function reportView(world, report, unsaved, stored, firstRow, signal) {
  const api = world.api.at("audits", report.id);
  const names = new Map(Object.entries(report.names));
  const [scores, history] = [el("div.scores"), el("div")];

  function showQuality(periods) {
    const quality = periods.find((each) => each.period === report.period) ?? report.quality;
    const marked = report.rows.filter((row) => row.right !== null).length;
    const flagged = Object.values(report.flag_counts).reduce((sum, count) => sum + count, 0);
    const perceived = Object.values(report.strata).reduce((sum, stratum) => sum + stratum.size, 0);
    fill(
      scores,
      score(t("audit.marked"), `${marked} / ${report.rows.length}`, bar(marked / (report.rows.length || 1))),
      ["precision", "recall"].map((measure) =>
        score(t(`audit.${measure}`), ...estimated(quality?.[measure])),
      ),
      score(
        t("audit.kept"),
        whole(report.strata.kept.size),
        t("audit.of_perceived", { count: whole(perceived) }),
      ),
      score(t("audit.flags"), whole(flagged), t("audit.in_period")),
    );
    fill(history, historyCard(periods));
  }

  function takeIn({ marks, periods }) {
    for (const row of report.rows) row.right = (marks.find((mark) => mark.row === row.row) ?? row).right;
    showQuality(periods);
  }

  showQuality(report.history);
  stored.forEach(takeIn);
  unsaved.addEventListener("stored", ({ detail }) => takeIn(detail), { signal });
  const downloads = ["csv", "html"].map((format) =>
    button(format.toUpperCase(), () => api.download(`${report.id}.${format}`, { format }), "quiet"),
  );
  const keys = ["r", "w", "s", "k", "u"].map((key) => el("span", el("kbd", key), t(`keys.${key}`)));
  return [
    report.notes.map((note) => el("p.caveat", note)),
    scores,
    card(
      t("audit.rows"),
      [el("p.aside", t("audit.question")), marking(report, names, unsaved, firstRow, signal)],
      [may("designer") && el("span.keys", keys), downloads],
    ),
    el("div.halves", flagsCard(world, report, names), history),
  ];
}

function score(label, value, detail) {
  return el("div.card.score", el("span.aside", label), el("strong", value), el("span.aside", detail));
}

function flagsCard(world, { flags }, names) {
  const row = (flag) =>
    el(
      "li",
      tag(term("flag", flag.code), "bad"),
      " ",
      el("a", { href: world.link("npc", flag.npc) }, names.get(flag.npc)),
      el("p", flag.text),
      el("p.aside", flag.why),
    );
  return card(
    t("audit.flags"),
    flags.length ? el("div.scrolls", el("ul.plain", flags.map(row))) : empty(t("audit.no_flags")),
  );
}
