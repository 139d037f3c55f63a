// Giving an NPC a line for what a player said, without opening its editor.

import { el } from "../dom.js";
import { personPicker } from "../people.js";
import { ask, field, notify } from "../widgets.js";
import { t } from "../words.js";
import { linesOf, unusedId } from "./controls.js";
import { definitionOf } from "./draft.js";

const LONGEST_EXAMPLE = 200;

export function writeAnswer(world, texts, npcs, then = () => {}) {
  const who = personPicker(npcs, npcs[0].id);
  const examples = texts.filter((text) => text.length <= LONGEST_EXAMPLE && !text.includes("\n"));
  const like = el("textarea", { rows: 3, required: true }, examples.join("\n"));
  const unlike = el("textarea", { rows: 2 });
  const words = el("textarea", { rows: 3, required: true, autofocus: true });
  const fields = [
    field(t("questions.who"), who),
    field(t("intent.one_a_line", { what: t("editor.like") }), like, t("editor.like_hint")),
    field(t("editor.says"), words),
    field(t("intent.one_a_line", { what: t("editor.unlike") }), unlike, t("editor.unlike_hint")),
  ];
  return ask(t("questions.answer"), fields, t("common.save"), async () => {
    const api = world.api.at("npcs", who.value);
    const { value, revision } = await api.read();
    const { lines } = value.voice;
    [words.name, like.name, unlike.name] = ["text", "when.like", "when.not.like"].map(
      (part) => `voice.lines[${lines.length}].${part}`,
    );
    lines.push({
      id: unusedId(
        "line",
        lines.map((line) => line.id),
      ),
      text: words.value.trim(),
      when: { like: linesOf(like), not: linesOf(unlike).length ? { like: linesOf(unlike) } : null },
    });
    await api.revise(definitionOf(value), revision);
    notify(t("questions.added", { name: value.name }));
    then({ id: value.id, name: value.name });
  });
}

/** Keeps a designer's line from answering `text`. */
export async function ruleOut(world, npc, lineId, text) {
  const api = world.api.at("npcs", npc);
  const { value, revision } = await api.read();
  const { when } = value.voice.lines.find((line) => line.id === lineId);
  when.not = { like: [...new Set([...(when.not?.like ?? []), text])] };
  await api.revise(definitionOf(value), revision);
  notify(t("insight.ruled_out"));
}

/** Whether it was written for examples, and has no `not` but further examples. */
export function mayRuleOut({ when }) {
  return when?.like?.length > 0 && (!when.not || when.not.like?.length > 0);
}
