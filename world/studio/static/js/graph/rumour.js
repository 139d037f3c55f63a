// The graph's side panel for news: choosing an event, and playing its spread.

import { legend } from "../chart.js";
import { el, fill } from "../dom.js";
import { remember } from "../links.js";
import { button, empty, form, notify, paged, tag } from "../widgets.js";
import { listed, moment, percent, t, term, whole } from "../words.js";
import { howKnown } from "./map.js";

const WORTH_RETELLING = 0.1;
const PLAY_MS = 9000;
const FRAME_MS = { least: 60, most: 900 };
const WAYS = ["saw", "told", "misled"];

export async function rumourPanel(world, map, firstEvent, signal) {
  const node = el("div.stack");
  let timer = null;
  const stop = () => (timer = clearInterval(timer));
  signal.addEventListener("abort", stop);

  async function showChoices() {
    stop();
    map.showKnowers(null);
    remember({ event: null });
    const id = el("input", {
      required: true,
      placeholder: t("rumour.by_id"),
      "aria-label": t("rumour.by_id"),
    });
    const choice = (event) =>
      el(
        "li",
        button(
          [el("span", event.text), el("span.aside", moment(event.at))],
          () => show(event.id, true),
          "choice",
        ),
      );
    const query = { order: "newest", min_news: WORTH_RETELLING };
    fill(
      node,
      el("p.aside", t("rumour.choose")),
      await paged("ul.plain", world.api.at("events"), query, choice, t("rumour.none")),
      form("form.row", () => show(id.value, true), id, el("button", t("rumour.trace"))),
    );
  }

  async function show(event, playsAtOnce) {
    const { items, lies } = await world.api.at("events", event, "trace").all();
    const back = button(t("rumour.back"), showChoices, "quiet");
    remember({ event });
    if (!items.length) return fill(node, back, empty(t("rumour.unknown")));
    const steps = stepsOf(items);
    const rows = await Promise.all(steps.map((step) => stepRow(world, step, steps[0])));
    // Those who were there learn of it all at once.
    const first = Math.max(1, steps.filter((knower) => knower.since === steps[0].since).length);
    const slider = el("input", {
      type: "range",
      min: first,
      max: steps.length,
      "aria-label": t("rumour.time"),
    });
    const status = el("p.spread");
    const play = button(t("rumour.play"), () => (timer ? pause() : start()), "primary");

    function moveTo(count) {
      slider.value = count;
      const knowers = [...new Map(steps.slice(0, count).map((step) => [step.npc, step])).values()];
      map.showKnowers(knowers);
      rows.forEach((row, place) => (row.hidden = place >= count));
      fill(
        status,
        t("rumour.spread", {
          count: whole(knowers.length),
          all: whole(items.length),
          at: moment(steps[count - 1].since),
        }),
      );
    }

    function pause() {
      stop();
      fill(play, t("rumour.play"));
    }

    function start() {
      const frame = Math.max(FRAME_MS.least, Math.min(FRAME_MS.most, PLAY_MS / steps.length));
      const stride = Math.ceil((steps.length * frame) / PLAY_MS);
      if (slider.valueAsNumber === steps.length) moveTo(first);
      fill(play, t("rumour.pause"));
      timer = setInterval(() => {
        moveTo(Math.min(steps.length, slider.valueAsNumber + stride));
        if (slider.valueAsNumber === steps.length) pause();
      }, frame);
    }

    slider.addEventListener("input", () => {
      pause();
      moveTo(slider.valueAsNumber);
    });
    fill(
      node,
      back,
      el("h2", steps[0].version.text),
      el("div.row", play, slider),
      status,
      legend(WAYS.map((way) => ({ label: t(`rumour.${way}`), colour: `var(--${way})` }))),
      await Promise.all(lies.map((lie) => lieNote(world, lie))),
      el("ul.plain", rows.toReversed()),
    );
    stop();
    moveTo(steps.length);
    if (playsAtOnce && first < steps.length) start();
  }

  const isOnRecord = firstEvent && (await world.api.at("events", firstEvent, "trace").find({ limit: 1 }));
  if (firstEvent && !isOnRecord) notify(t("rumour.unknown"));
  await (isOnRecord ? show(firstEvent, false) : showChoices());
  return node;
}

/** Each time that someone learned of it or changed their mind, in order. */
function stepsOf(knowers) {
  const steps = knowers.flatMap(({ formerly, ...knower }) =>
    [...formerly, { since: formerly.at(-1)?.until ?? knower.since }].map((belief, place) => ({
      ...knower,
      ...belief,
      isChangeOfMind: place > 0,
    })),
  );
  return steps.toSorted((one, other) => Date.parse(one.since) - Date.parse(other.since));
}

async function stepRow(world, knower, original) {
  const source = knower.teller
    ? t("rumour.from", { teller: await world.name(knower.teller), sure: percent(knower.confidence) })
    : term("how", knower.how);
  return el(
    "li.tie",
    { style: { "--colour": `var(--${howKnown(knower)})` } },
    el("a", { href: world.link("npc", knower.npc) }, knower.name),
    el("span.aside", `${moment(knower.since)} · ${source}`),
    knower.isChangeOfMind && tag(t("rumour.changed_mind"), "notable"),
    (knower.isChangeOfMind || knower.version.text !== original.version.text) && el("q", knower.version.text),
  );
}

async function lieNote(world, lie) {
  const catchers = await Promise.all(lie.caught_by.map((npc) => world.name(npc)));
  return el(
    "div.lie",
    el("strong", t(`shading.${lie.how}`, { name: await world.name(lie.npc) })),
    el("p", lie.reason.text),
    catchers.length > 0 && el("p", t("rumour.caught", { names: listed(catchers) })),
  );
}
