// An NPC's side stories: starting one, and clicking through it.

import { newId } from "../api.js";
import { el, fill } from "../dom.js";
import { may } from "../key.js";
import { remember, reopen } from "../links.js";
import { ask, bar, button, card, empty, field, select, tag } from "../widgets.js";
import { moment, t } from "../words.js";
import { labelled } from "../world.js";
import { backTo } from "./reader.js";

const WAIT_SECONDS = 1;

export async function storiesPage({ world, id, query, signal }) {
  const api = world.api.at("npcs", id);
  const npc = await api.get();
  if (query.story) return storyPlayer(world, npc, api.at("stories", query.story), query, signal);
  const { items } = await api.at("stories").all();
  const outlines = Object.entries(npc.companion.stories);

  async function row(story) {
    const remove = () =>
      ask(t("story.delete_title"), el("p", story.title), t("story.delete"), async () => {
        await api.at("stories", story.id).delete();
        reopen();
      });
    return el(
      "li.row",
      el("a", { href: world.link("stories", id, { story: story.id }) }, story.title),
      el(
        "span.aside.grows",
        t("story.for", { name: await world.name(story.player) }),
        ` · ${moment(story.at)}`,
      ),
      story.status === "writing" && tag(t("story.progress", story), "notable"),
      may("game") && button(t("story.delete"), remove, "quiet"),
    );
  }

  const list = items.length
    ? el("ul.plain", await Promise.all(items.toReversed().map(row)))
    : empty(t(outlines.length ? "story.none" : "story.off"));
  const start =
    outlines.length > 0 &&
    may("game") &&
    button(t("story.new"), () => startStory(world, npc, outlines), "primary");
  return el(
    "div.sheet.narrow",
    el("header.heading", backTo(world, npc)),
    card(t("companion.stories"), list, start),
  );
}

async function startStory(world, npc, outlines) {
  const { items: players } = await world.api.at("players").all();
  const outline = select(outlines.map(([id, { title }]) => [id, title]));
  const player = select(labelled(players), null, { required: true });
  const fields = [field(t("story.outline"), outline), field(t("companion.player"), player)];
  const id = newId();
  return ask(t("story.new"), fields, t("story.write"), async () => {
    await world.api.at("npcs", npc.id, "stories").post({ id, outline: outline.value, player: player.value });
    location.hash = world.link("stories", npc.id, { story: id });
  });
}

async function storyPlayer(world, npc, api, query, signal) {
  let story = await api.get();
  const stage = el("article.scene", { lang: world.language, "aria-live": "polite" });
  const path = query.path?.split(",") ?? [];

  function show() {
    const scenes = new Map(story.scenes.map((scene) => [scene.id, scene]));
    const scene = scenes.get(path.at(-1)) ?? story.scenes[0];
    const go = (change) => () => {
      change();
      show();
      stage.querySelector("button")?.focus();
    };
    remember({ path: path.join(",") });
    fill(
      stage,
      el("h2", scene.title),
      scene.paragraphs.map(({ text, spoken }) =>
        spoken ? el("blockquote", el("cite", npc.name), el("p", text)) : el("p", text),
      ),
      el(
        "div.turnings",
        scene.choices.map((choice) =>
          button(
            choice.text,
            go(() => path.push(choice.to)),
          ),
        ),
      ),
      path.length > 0 &&
        el(
          "footer.row.apart",
          button(
            t("story.back"),
            go(() => path.pop()),
            "quiet",
          ),
          button(
            t("story.again"),
            go(() => path.splice(0)),
            "quiet",
          ),
        ),
    );
  }

  async function follow() {
    while (story.status === "writing" && !signal.aborted) {
      fill(
        stage,
        el("p.aside", { role: "status" }, t("story.progress", story)),
        bar(story.done / story.total),
      );
      story = await api.get({ wait: WAIT_SECONDS });
    }
    if (!signal.aborted) show();
  }

  follow();
  return el(
    "div.sheet.narrow",
    el(
      "header.heading",
      el("a.aside.grows", { href: world.link("stories", npc.id) }, t("story.all")),
      el("span.aside", t("story.for", { name: await world.name(story.player) })),
    ),
    el("div.storybook", el("h1", { lang: world.language }, story.title), stage),
  );
}
