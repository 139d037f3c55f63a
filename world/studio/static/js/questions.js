// What players asked and no NPC could answer, each a click from its answer.

import { el, fill } from "./dom.js";
import { writeAnswer } from "./editor/answer.js";
import { isUnanswered, wordsOf } from "./editor/trial.js";
import { button, card, paged, tag } from "./widgets.js";
import { listed, moment, t, whole } from "./words.js";

export async function questionsPage({ world, signal }) {
  // One at a time, so that no player's line waits behind them.
  let trying = Promise.resolve();

  async function row(question) {
    const { count, texts, last_asked: last } = question;
    const npcs = await Promise.all(
      Object.keys(question.npcs).map(async (id) => ({ id, name: await world.name(id) })),
    );
    const today = el("p.today");

    async function tryAgain(npc = npcs[0]) {
      if (signal.aborted) return;
      const { reply } = await world.api.at("npcs", npc.id, "rehearse").post({ text: texts[0] });
      const now = [
        tag(t("questions.answered"), "good"),
        " ",
        t("questions.says_now", { name: npc.name, words: wordsOf(reply) }),
      ];
      fill(today, !isUnanswered(reply) && reply.lines.length > 0 && now);
    }

    trying = trying.then(() => tryAgain()).catch(() => {});
    return el(
      "li.question",
      el("strong.count", { title: t("questions.times") }, whole(count)),
      el(
        "div",
        el("p.asked", texts[0]),
        texts.length > 1 && el("p.aside", texts.slice(1).join(" · ")),
        el(
          "p.aside",
          t("questions.asked_of", { names: listed(npcs.map((npc) => npc.name)), at: moment(last) }),
        ),
        today,
      ),
      button(t("questions.answer"), () => writeAnswer(world, texts, npcs, tryAgain), "primary"),
    );
  }

  const questions = await paged("ul.plain", world.api.at("unanswered"), {}, row, t("questions.none"));
  return el(
    "div.sheet.narrow",
    el("header.heading", el("h1", t("questions.title"))),
    card(t("questions.list"), [el("p.aside", t("questions.intro")), questions]),
  );
}
