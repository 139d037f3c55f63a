// Moving the world's clock, and a save to come back to.

import { el } from "../dom.js";
import { reopen } from "../links.js";
import { ask, button, form, notify, select } from "../widgets.js";
import { fullMoment, t, term } from "../words.js";

const JUMPS = ["1h", "6h", "1d", "7d"];
const RATES = [0, 1, 60, 3600];
const SLOT = "studio";

export async function clockControls(world) {
  const clock = world.api.at("clock");
  const save = world.api.at("saves", SLOT);
  const advance = (by) => clock.at("advance").post({ by });

  const { rate } = await world.readClock();
  const rates = [...new Set([...RATES, rate])].map((each) => [
    each,
    RATES.includes(each) ? term("rate", each) : `×${each}`,
  ]);
  const onchange = () => clock.put({ rate: Number(speed.value) });
  const speed = select(rates, rate, { "aria-label": t("clock.speed"), onchange });

  async function mark() {
    notify(t("clock.marked", { at: fullMoment((await save.put()).now) }));
  }

  async function goBack() {
    const marked = (await world.api.at("saves").all()).items.find((each) => each.slot === SLOT);
    if (!marked) return notify(t("clock.no_mark"));
    const warning = el("p", t("clock.back_warning", { at: fullMoment(marked.now) }));
    if (
      await ask(t("clock.back"), warning, t("clock.back"), () =>
        save.at("load").post({ keep_definitions: true }),
      )
    )
      reopen();
  }

  const other = el("input", {
    required: true,
    size: 5,
    placeholder: "2d12h",
    "aria-label": t("clock.other"),
  });
  return el(
    "div.row.controls",
    el("span.aside", t("clock.wait")),
    JUMPS.map((jump) => button(term("jump", jump), () => advance(jump))),
    form("form", () => advance(other.value), other),
    speed,
    el("span.grows"),
    button(t("clock.mark"), mark, "quiet"),
    button(t("clock.back"), goBack, "quiet"),
  );
}
