// Opens the page that the address names.

import { auditPage } from "./audit/page.js";
import { UnsavedMarks } from "./audit/unsaved.js";
import { ownKey } from "./api.js";
import { carePage } from "./care.js";
import { castPage } from "./cast.js";
import { chatPage } from "./chat/page.js";
import { diaryPage } from "./companion/diary.js";
import { storiesPage } from "./companion/stories.js";
import { el, fill } from "./dom.js";
import { editorPage } from "./editor/page.js";
import { graphPage } from "./graph/page.js";
import { hasDrafts } from "./kept.js";
import { changeKey, key, may } from "./key.js";
import { currentPlace } from "./links.js";
import { npcPage } from "./npc/page.js";
import { questionsPage } from "./questions.js";
import { Refusal } from "./refusals.js";
import { button, faultsOf, notify } from "./widgets.js";
import { LANGUAGES, fullMoment, language, switchLanguage, t } from "./words.js";
import { World } from "./world.js";
import { worldsPage } from "./worlds.js";

const PAGES = {
  graph: graphPage,
  cast: castPage,
  npc: npcPage,
  chat: chatPage,
  audit: auditPage,
  diary: diaryPage,
  stories: storiesPage,
  edit: editorPage,
  questions: questionsPage,
  care: carePage,
};
const IN_THE_BAR = ["graph", "cast", "chat", "questions", "audit", "care"];
const FOR_DESIGNERS = ["edit", "questions", "care"];
const mayOpen = (page) => may("designer") || !FOR_DESIGNERS.includes(page);

const main = document.getElementById("page");
let leaving = new AbortController();
let shownWorld = null;

function showBar(world, page, id) {
  shownWorld = world?.id ?? null;
  const clock = el("time.clock");
  const showClock = () => fill(clock, fullMoment(world.now));
  const links = IN_THE_BAR.filter(mayOpen).map((each) => {
    const isCurrent = each === (IN_THE_BAR.includes(page) ? page : "cast");
    return el(
      "a",
      { href: world?.link(each, each === "chat" ? id : null), "aria-current": isCurrent },
      t(`nav.${each}`),
    );
  });
  const others = Object.entries(LANGUAGES).filter(([code]) => code !== language);
  fill(
    document.getElementById("bar"),
    el("a.brand", { href: "#/" }, el("img", { src: "icon.svg", alt: "" }), "Townsfolk"),
    world && [el("span.world", world.id), el("nav", links), clock],
    el(
      "div.row.own",
      key.name &&
        button(t("key.shown", { role: t(`role.${key.role}`) }), async () => (await changeKey()) && open()),
      others.map(([code, name]) => button(name, () => switchLanguage(code))),
    ),
  );
  world?.addEventListener("clock", showClock);
  if (world) showClock();
}

async function open() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  main.ariaBusy = "true";
  let content;
  try {
    const place = currentPlace();
    const page = Object.hasOwn(PAGES, place.page) ? place.page : "graph";
    Object.assign(key, await ownKey.get());
    if (!signal.aborted && place.world !== shownWorld) showBar(null);
    const world = place.world ? await World.open(place.world) : null;
    if (!signal.aborted) showBar(world, page, place.id);
    world?.followClock(signal);
    if (world && may("designer")) UnsavedMarks.of(world);
    if (!mayOpen(page)) throw new Refusal(403);
    document.title = [place.id, place.world, "Townsfolk"].filter(Boolean).join(" · ");
    content = await (world ? PAGES[page]({ ...place, world, signal }) : worldsPage());
  } catch (error) {
    content = el(
      "div.sheet",
      el("h1", t("common.failed")),
      el("div.fault", { role: "alert" }, faultsOf(error)),
    );
  }
  if (signal.aborted) return;
  fill(main, content).ariaBusy = null;
  main.scrollTop = 0;
  main.querySelector("[autofocus]")?.focus();
  main.querySelector("[aria-current=true]")?.scrollIntoView({ block: "center" });
}

document.documentElement.lang = language;
addEventListener("hashchange", open);
addEventListener("beforeunload", (event) => hasDrafts() && event.preventDefault());
addEventListener("unhandledrejection", (event) => notify(faultsOf(event.reason), { isFault: true }));
showBar(null);
open();
