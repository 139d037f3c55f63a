// Where a line is typed. One that has been sent keeps its id until the server answers, so a retry says it once.

import { newId } from "../api.js";
import { el, fill } from "../dom.js";
import { keptInTab } from "../kept.js";
import { button, faultsOf, form } from "../widgets.js";
import { t } from "../words.js";

/** `say` is given the line's `id`, `player` and `text`, and `then` what that resolves to. */
export function composer({ world, npc, player, say, then, controls }) {
  const unsent = keptInTab(world, "unsent", npc.id, player.id);
  const input = el("input", {
    required: true,
    autofocus: true,
    placeholder: t("chat.say", { name: npc.name }),
  });
  const waiting = el("div.unsent");

  function show(line, error = null) {
    const discard = () => (unsent.set(null), fill(waiting));
    fill(
      waiting,
      el("p.bubble.mine", line.text),
      error && [
        el("div.fault", { role: "alert" }, faultsOf(error)),
        el(
          "div.row",
          button(t("common.retry"), () => deliver(line)),
          button(t("common.discard"), discard, "quiet"),
        ),
      ],
    );
  }

  async function deliver(line) {
    unsent.set(line);
    show(line);
    let answer;
    try {
      answer = await say(line);
    } catch (error) {
      show(line, error);
      return false;
    }
    unsent.set(null);
    await then(answer, line).finally(() => fill(waiting));
    return true;
  }

  async function send() {
    const [text, earlier] = [input.value, unsent.get()];
    // Lines keep their order, and the same words typed again are a retry.
    if (earlier && earlier.text !== text && !(await deliver(earlier))) return;
    if (input.value === text) input.value = "";
    await deliver(earlier?.text === text ? earlier : { id: newId(), player: player.id, text });
  }

  if (unsent.get()) show(unsent.get(), new Error(t("chat.unsure")));
  return [waiting, form("form.row", send, input, el("button.primary", t("chat.send")), controls)];
}
