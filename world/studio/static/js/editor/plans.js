// The editor's tab for plans: what an NPC does by itself, and what it asks players to do.

import { el, fill } from "../dom.js";
import { t, term } from "../words.js";
import { labelled } from "../world.js";
import { choice, flag, list, number, optional, text, unusedId } from "./controls.js";

const MOST_TIMES = 1000;

export function plans(npc, { id, people, deeds }) {
  const all = npc.at("intent", "plans");
  const everyStep = () => (all.value ?? []).flatMap((plan) => plan.steps ?? []);
  const targets = [["", t("common.nobody")], ...labelled(people.filter((each) => each.id !== id))];
  const kinds = [...deeds, ["say", term("kind", "say")]];

  function unchain(gone) {
    for (const step of everyStep())
      step.after = step.after?.filter((each) => !gone.some((one) => one.id === each));
    all.onchange();
  }

  function stepControls(step, before) {
    const [deed, hours, quest] = [step.at("do"), optional(step.at("when", "hours")), el("div.stack")];
    const showQuest = () =>
      fill(
        quest,
        step.at("quest").value &&
          ["ask", "thanks"].map((name) => text(step.at("quest", name), t(`editor.quest_${name}`))),
      );
    const follows = before && flag(step.at("after"), t("editor.after_last"), [before.id]);
    if (follows) follows.control.checked = step.at("after").value?.length > 0;
    showQuest();
    return [
      el(
        "div.row",
        choice(deed.at("kind"), t("editor.deed"), kinds),
        choice(deed.at("target"), t("editor.target"), targets),
        text(deed.at("object"), t("editor.object")),
      ),
      text(deed.at("text"), t("editor.deed_text")),
      el(
        "div.row",
        ["start", "end"].map((name) => text(hours.at(name), t(`editor.${name}`), null, { type: "time" })),
        number(step.at("times"), t("editor.times"), 1, MOST_TIMES, 1),
      ),
      el(
        "div.boxes.wide",
        follows,
        flag(step.at("when", "alone"), t("editor.alone")),
        flag(step.at("unnoticed"), t("editor.unnoticed")),
        flag(step.at("meets_want"), t("editor.meets_want")),
        flag(step.at("quest"), t("editor.quest"), {}, showQuest),
      ),
      quest,
    ];
  }

  return [
    el("p.aside", t("editor.plans_hint")),
    list(all, {
      title: t("editor.plan"),
      add: t("editor.add_plan"),
      make: () => ({ want: npc.at("intent", "wants", 0).value, steps: [] }),
      onremove: (plan) => unchain(plan.steps),
      controls: (plan) => [
        text(plan.at("want"), t("editor.want")),
        list(plan.at("steps"), {
          title: t("editor.step"),
          add: t("editor.add_step"),
          make: () => ({
            id: unusedId(
              "step",
              everyStep().map((each) => each.id),
            ),
            do: { kind: "gift" },
          }),
          onremove: (step) => unchain([step]),
          controls: (step, place) => stepControls(step, plan.at("steps", place - 1).value),
        }),
      ],
    }),
  ];
}
