// Beside the editor: trying a line, and seeing how it was read and which answer won.

import { el, fill } from "../dom.js";
import { readingView, teach } from "../reading.js";
import { button, empty, faultsOf, form, reasons, tag } from "../widgets.js";
import { t, term } from "../words.js";

/** By the code of a reply's reason. Lore and what a player told come as memories, with no code of their own. */
const ORIGINS = { knows_life: "life", knows_want: "want", knows_thing: "thing", fact: "fact" };

export const isUnanswered = (reply) => reply.reasons.some((reason) => reason.code === "unknown");
export const wordsOf = (reply) => reply.lines.map((line) => line.text).join(" ");

/** `save` resolves to whether the draft is saved. */
export function trialPanel(world, draft, save) {
  const input = el("input", {
    required: true,
    placeholder: t("trial.placeholder"),
    "aria-label": t("trial.title"),
  });
  const [result, submit] = [
    el("div.stack", { "aria-live": "polite" }, empty(t("trial.intro"))),
    el("button.primary"),
  ];
  const label = () => fill(submit, t(draft.isChanged ? "trial.save_and_try" : "trial.try"));

  async function attempt(text = input.value) {
    if (draft.isChanged && !(await save())) return;
    try {
      const { reading, best_answer: best, reply } = await draft.api.at("rehearse").post({ text });
      const mend = async () => (await teach(world, draft.id, text)) && attempt(text);
      fill(
        result,
        el("p.bubble.mine", text),
        el("p.bubble", wordsOf(reply) || t("chat.silent", { name: draft.root.value.name })),
        el("h3", t("trial.winner")),
        winnerOf(reply, best, draft.root.at("voice", "lines").value ?? []),
        el("h3", t("teach.read_as")),
        readingView(reading),
        el("div", button(t("teach.misread"), mend, "quiet")),
        reply.reasons.length > 0 && [el("h3", t("common.why")), reasons(reply.reasons)],
      );
    } catch (error) {
      fill(result, el("div.fault", { role: "alert" }, faultsOf(error)));
    }
  }

  draft.addEventListener("change", label);
  label();
  return [el("h2", t("trial.title")), form("form.row", () => attempt(), input, submit), result];
}

function winnerOf(reply, best, lines) {
  const own = lines.findIndex((line) => reply.lines.some((said) => said.id === line.id));
  const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const known = reply.reasons.map((reason) => ORIGINS[reason.code]).find(Boolean);
  const isBest =
    own < 0 && best && (best.origin === known || letters(wordsOf(reply)).includes(letters(best.text)));
  const source = () => {
    if (own >= 0) return t("trial.own_line", { number: own + 1 });
    if (known || isBest) return term("origin", known ?? best.origin);
    return isUnanswered(reply)
      ? t("trial.unknown")
      : t(reply.recalled.length ? "trial.memory" : "trial.built_in");
  };
  return [
    el(
      "p.winner",
      tag(source(), isUnanswered(reply) ? "bad" : "good"),
      reply.action && tag(t("trial.action", { name: reply.action }), "notable"),
    ),
    isUnanswered(reply) && el("p.aside", t("trial.unknown_hint")),
    best &&
      !isBest &&
      el("p.aside", t("trial.passed_over", { origin: term("origin", best.origin), text: best.text })),
  ];
}
