// One memory: why it was kept, how it fades, and the ways to change it.

import { chart } from "../chart.js";
import { el, fill } from "../dom.js";
import { may } from "../key.js";
import { everyone, personPicker } from "../people.js";
import { ask, bar, button, field, meter, notify, reasons, tag } from "../widgets.js";
import { day, fraction, percent, t, term, wallClock } from "../words.js";
import { statusTag } from "./ledgers.js";

export function memoryRow(world, api, listed, onchange) {
  if (listed.type === "lore") return el("div.memory.lore", tag(t("memory.lore")), " ", listed.text);
  const own = api.at("memories", listed.id);
  const [summary, body] = [el("summary", headline(listed)), el("div.detail")];
  const row = el("details.memory", { ontoggle: () => row.open && show() }, summary, body);

  async function show() {
    const [memory, curve] = await Promise.all([own.get(), own.at("curve").get()]);
    const changed = () => Promise.all([show(), onchange()]);
    const actions = [
      may("designer") && [
        button(t(memory.locked ? "memory.unlock" : "memory.lock"), () =>
          own.patch({ locked: !memory.locked }).then(changed),
        ),
        !memory.summary && button(t("memory.correct"), async () => (await correct(world, own)) && changed()),
        !memory.locked && button(t("memory.forget"), forget, "danger"),
      ],
      memory.event &&
        el("a", { href: world.link("graph", null, { event: memory.event }) }, t("memory.who_knows")),
    ];
    fill(summary, headline(memory));
    fill(
      body,
      el("p.aside", `${term("tier", memory.tier)} · ${await sourceOf(world, memory)}`),
      el(
        "div.judged",
        memory.summary ? el("p", t("memory.summary", memory.summary)) : scoresOf(memory),
        curveOf(world, curve),
      ),
      reasons(memory.reasons),
      causesOf(memory.causes),
      el("div.row", actions),
    );
  }

  async function forget() {
    const memory = await own.get();
    const warning = [el("q", memory.text), el("p", t("memory.forget_warning")), lostReplies(memory)];
    if (!(await ask(t("memory.forget"), warning, t("memory.forget"), own.delete))) return;
    row.remove();
    notify(t("memory.forgotten"));
    await onchange();
  }

  return row;
}

function headline(memory) {
  const tags = [
    memory.source.how === "heard" && tag(t("how.heard")),
    memory.privacy !== "open" && !memory.summary && tag(term("privacy", memory.privacy)),
    memory.status !== "active" && statusTag(memory.status),
    memory.clarity !== "clear" && tag(term("clarity", memory.clarity)),
    memory.locked && tag(t("memory.locked"), "notable"),
    memory.corrected && tag(t("memory.corrected"), "notable"),
  ];
  return [
    el("time", day(memory.at)),
    el("span.text", memory.text, " ", tags),
    el(
      "span.weight",
      { title: t("memory.weight") },
      bar(memory.weight),
      el("span.number", fraction(memory.weight)),
    ),
  ];
}

function scoresOf({ scores, importance }) {
  const parts = Object.entries(scores).map(([name, value]) =>
    meter(t(`score.${name}`), value, undefined, "var(--neutral)"),
  );
  return el("div.meters", parts, meter(el("strong", t("score.importance")), importance));
}

function curveOf(world, { points }) {
  const series = [
    ["weight", "var(--accent)"],
    ["retention", "var(--devoted)"],
  ].map(([measure, colour]) => ({
    label: t(`memory.${measure}`),
    colour,
    points: points.map((point) => ({ at: wallClock(point.at), value: point[measure] })),
  }));
  return chart({
    title: t("memory.curve"),
    series,
    top: 1,
    now: wallClock(world.now),
    width: 420,
    height: 150,
  });
}

export async function sourceOf(world, { source, place }) {
  const tellers = await Promise.all(source.chain.map((teller) => world.name(teller)));
  const how = tellers.length
    ? t("rumour.from", { teller: tellers.join(" → "), sure: percent(source.confidence) })
    : term("how", source.how);
  return [how, place].filter(Boolean).join(" · ");
}

export function causesOf(causes) {
  return (
    causes.length > 0 &&
    el(
      "ul.causes",
      causes.map((cause) => el("li", t("memory.because", { text: cause.text }))),
    )
  );
}

function lostReplies({ quoted_in: lines }) {
  const listed = el(
    "ul.reasons",
    lines.map((line) => el("li", line)),
  );
  return (
    lines.length > 0 &&
    el("div.caveat.scrolls.short", el("p", t("memory.lost_replies", { count: lines.length })), listed)
  );
}

async function correct(world, own) {
  const [memory, people] = await Promise.all([own.get(), everyone(world)]);
  const role = (name) =>
    personPicker(people, memory[name], { name }, memory[name] ? null : t("common.nobody"));
  const inputs = {
    text: el("textarea", {
      name: "text",
      rows: 3,
      placeholder: t(memory.kind === "say" ? "memory.new_words" : "memory.new_text"),
    }),
    who: role("who"),
    whom: role("whom"),
  };
  const fields = [
    el("q", memory.text),
    field(t("memory.text"), inputs.text),
    el("div.row", field(t("memory.who"), inputs.who), field(t("memory.whom"), inputs.whom)),
    lostReplies(memory),
  ];
  return ask(t("memory.correct"), fields, t("common.save"), () => {
    const given = Object.entries(inputs).map(([name, input]) => [name, input.value.trim()]);
    return own.patch(Object.fromEntries(given.filter(([name, value]) => value && value !== memory[name])));
  });
}
