// How a line was read, and teaching the world to read it otherwise.

import { el } from "./dom.js";
import { ask, field, notify, select, tag } from "./widgets.js";
import { t, term, termsOf } from "./words.js";

const MARKED_TONE = 0.2;
const AIMS = { listener: "you", speaker: "me", other: "other" };

const toneOf = ({ valence }) => (valence > MARKED_TONE ? "pos" : valence < -MARKED_TONE ? "neg" : "");

export function readingView(reading) {
  const tags = [
    reading.acts.map((act) => tag(term("act", act), "notable")),
    !reading.acts.length && tag(t("teach.remark")),
    reading.move && tag(t("teach.after", { move: term("move", reading.move) })),
    toneOf(reading) && tag(term("tone", toneOf(reading))),
    reading.emotion && tag(term("emotion", reading.emotion)),
    reading.touches.map((subject) => tag(t("teach.touches", { subject }))),
    ["unsure", "sure"].includes(reading.danger) && tag(t("teach.danger"), "bad"),
  ];
  return el("p.reading", tags);
}

export async function readingOf(world, npc, text) {
  return (await world.api.at("read").post({ texts: [text], npc })).items[0];
}

/** Resolves to whether something was taught. */
export async function teach(world, npc, text) {
  const reading = await readingOf(world, npc, text);
  const boxes = termsOf("act").map(([act, label]) => [
    act,
    label,
    el("input", { type: "checkbox", checked: reading.acts.includes(act) }),
  ]);
  const none = ["", t("teach.neither")];
  const tone = select([none, ...termsOf("tone")], toneOf(reading));
  const emotion = select([none, ...termsOf("emotion")], reading.emotion ?? "");
  const danger = el("input", { type: "checkbox", checked: ["unsure", "sure"].includes(reading.danger) });
  const wording = el("textarea", { rows: 2, required: true }, text);
  const alike = el("textarea", { name: "examples", rows: 2 });
  const content = [
    field(t("teach.wording"), wording, t("teach.kept")),
    el("p.aside", t("teach.intro")),
    el(
      "div.boxes",
      boxes.map(([, label, box]) => el("label.check", box, label)),
    ),
    el("div.row", field(t("teach.tone"), tone), field(t("teach.emotion"), emotion)),
    el("label.check", danger, t("teach.danger")),
    field(t("teach.alike"), alike),
  ];
  return ask(t("teach.title"), content, t("teach.do"), async () => {
    const acts = boxes.filter(([, , box]) => box.checked).map(([act]) => act);
    const rest = [
      tone.value,
      emotion.value,
      AIMS[reading.aimed_at],
      danger.checked && "danger",
      ...(reading.pleas ?? []),
    ];
    const labels = [...acts, ...rest.filter(Boolean)];
    const texts = [wording.value, ...alike.value.split("\n").filter((line) => line.trim())];
    await world.api.at("examples").post({ examples: texts.map((each) => ({ text: each, labels })) });
    notify(t("teach.done"));
  });
}
