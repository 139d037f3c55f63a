// Writing an NPC, with a place beside it to try lines.

import { deedsAmong } from "../deeds.js";
import { el, fill } from "../dom.js";
import { remember } from "../links.js";
import { everyone } from "../people.js";
import { ask, button, faultsOf, notify, tabs } from "../widgets.js";
import { t, wordsIn } from "../words.js";
import { Draft, OUTDATED } from "./draft.js";
import { SECTIONS } from "./sections.js";
import { trialPanel } from "./trial.js";

export async function editorPage({ world, id, query }) {
  const [draft, people, { kinds }, inWorld] = await Promise.all([
    Draft.open(world, id),
    everyone(world),
    world.api.at("rules").get(),
    wordsIn(world.language, "editor"),
  ]);
  const choices = { world, id, people, deeds: deedsAmong(kinds), priceKey: inWorld.price };
  const [body, trouble, state] = [el("div.sections"), el("div.stack", { role: "alert" }), el("span.aside")];
  const sections = tabs(
    Object.keys(SECTIONS).map((name) => [name, t(`section.${name}`)]),
    (chosen) => {
      for (const section of body.children) section.hidden = section.dataset.name !== chosen;
      if (body.isConnected) remember({ tab: chosen });
    },
  );

  function show() {
    const drawn = Object.entries(SECTIONS).map(([name, draw]) =>
      el("div.stack", { "data-name": name }, draw(draft.root, choices)),
    );
    fill(body, drawn);
    sections.choose(sections.chosen ?? (Object.hasOwn(SECTIONS, query.tab) ? query.tab : "life"));
  }

  async function discard() {
    await draft.discard();
    fill(trouble);
    show();
  }

  function showRefusal(error) {
    fill(trouble, el("div.fault", faultsOf(error, body)));
    const marked = body.querySelector("[aria-invalid=true]");
    if (!marked) return;
    sections.choose(marked.closest("[data-name]").dataset.name);
    marked.scrollIntoView({ block: "center" });
    marked.focus();
  }

  function showConflict() {
    const ways = [
      button(t("editor.take_theirs"), discard),
      button(t("editor.overrule"), () => save({ overrule: true }), "danger"),
    ];
    fill(trouble, el("div.caveat.stack", t("editor.conflict"), el("div.row", ways)));
  }

  async function save(options) {
    try {
      const wants = JSON.stringify(draft.root.value.intent.wants);
      const warnings = await draft.save(options);
      faultsOf({ faults: [] }, body);
      if (wants !== JSON.stringify(draft.root.value.intent.wants)) show();
      const original = warnings.join(" ");
      fill(
        trouble,
        original && el("div.caveat", faultsOf({ faults: [{ text: t("editor.warnings"), original }] })),
      );
      notify(t("editor.saved"));
      return true;
    } catch (error) {
      (error.status === OUTDATED ? showConflict : showRefusal)(error);
      return false;
    }
  }

  function remove() {
    const warning = el("p", t("editor.delete_warning", { name: draft.root.value.name }));
    return ask(t("editor.delete"), warning, t("common.delete"), async () => {
      await draft.api.delete();
      draft.kept.set(null);
      location.hash = world.link("cast");
    });
  }

  const undo = button(
    t("editor.discard"),
    async () =>
      (await ask(t("editor.discard"), el("p", t("editor.discard_warning")), t("common.discard"))) &&
      discard(),
    "quiet",
  );
  const title = el("h1");
  function showState() {
    fill(title, draft.root.value.name);
    fill(state, t(draft.isChanged ? "editor.unsaved" : "editor.all_saved"));
    undo.hidden = !draft.isChanged;
  }

  draft.addEventListener("change", showState);
  showState();
  show();
  const heading = el(
    "header.row",
    title,
    el("a.aside", { href: world.link("npc", id) }, t("graph.open")),
    el("a.aside.grows", { href: world.link("chat", id) }, t("npc.talk")),
    state,
    undo,
    button(t("common.save"), () => save(), "primary"),
  );
  const end = el(
    "footer.row.apart",
    el("span.aside", t("editor.id", { id })),
    button(t("editor.delete"), remove, "danger"),
  );
  return el(
    "div.editor",
    el("section.writing", heading, trouble, sections, el("div.leaves", body, end)),
    el("aside.side", trialPanel(world, draft, save)),
  );
}
