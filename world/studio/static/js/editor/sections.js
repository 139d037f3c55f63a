// The editor's tabs. Each is given the draft's root, and what there is to choose from.

import { firstOutline } from "../companion/sketch.js";
import { el, fill } from "../dom.js";
import { ask, button } from "../widgets.js";
import { t, termsOf } from "../words.js";
import {
  Part,
  choice,
  flag,
  lines,
  list,
  number,
  optional,
  pairs,
  paragraph,
  text,
  unusedId,
} from "./controls.js";
import { plans } from "./plans.js";

const CONDITIONS_SHOWN = ["like", "situation", "trust"];
const OVERRULING = ["agree", "ask", "disagree", "refuse", "deflect"];

function life(npc) {
  return [
    el(
      "div.row",
      text(npc.at("name"), t("common.name")),
      text(npc.at("place"), t("editor.place")),
      text(npc.at("faction"), t("editor.faction")),
    ),
    paragraph(npc.at("persona"), t("intent.persona"), t("editor.persona_hint")),
    lines(npc.at("biography"), t("editor.biography"), t("editor.biography_hint")),
    el("h3", t("editor.schedule")),
    list(npc.at("schedule"), {
      title: t("editor.slot"),
      add: t("editor.add_slot"),
      make: () => ({ start: "09:00", end: "17:00" }),
      controls: (slot) => [
        el(
          "div.row",
          ["start", "end"].map((name) => text(slot.at(name), t(`editor.${name}`), null, { type: "time" })),
          text(slot.at("place"), t("editor.place")),
        ),
        text(slot.at("activity"), t("editor.activity")),
        flag(slot.at("busy"), t("editor.busy")),
      ],
    }),
  ];
}

function mind(npc) {
  const intent = npc.at("intent");
  return [
    lines(intent.at("wants"), t("intent.wants")),
    lines(intent.at("hidden_wants"), t("editor.hidden_wants")),
    lines(intent.at("fears"), t("intent.fears")),
    el(
      "div.row",
      number(intent.at("honesty"), t("intent.honesty"), 0, 1),
      ["talkativeness", "discretion"].map((trait) =>
        number(npc.at("traits", trait), t(`intent.${trait}`), 0, 1),
      ),
    ),
    el("h3", t("intent.secrets")),
    list(intent.at("secrets"), {
      title: t("editor.secret"),
      add: t("editor.add_secret"),
      make: () => ({}),
      controls: (secret) =>
        ["about", "truth", "cover"].map((name) => text(secret.at(name), t(`editor.secret_${name}`))),
    }),
  ];
}

function things(npc, { id, priceKey }) {
  const knowers = (thing) => thing.at("known_to").value ?? [];
  return [
    el("p.aside", t("editor.things_hint", { price: priceKey })),
    list(npc.at("things"), {
      title: t("editor.thing"),
      add: t("editor.add_thing"),
      make: () => ({ known_to: [id] }),
      mayRemove: ({ name, known_to: known = [] }) =>
        (known.length === 1 && known[0] === id) ||
        ask(t("common.remove"), el("p", t("editor.remove_shared", { name })), t("common.remove")),
      controls: (thing) => {
        const own = flag(thing.at("known_to"), t("editor.only_known_here"), [id]);
        own.control.checked = knowers(thing).length > 0;
        return [
          text(thing.at("name"), t("common.name")),
          paragraph(thing.at("description"), t("editor.description")),
          pairs(thing.at("facts"), t("editor.facts"), priceKey),
          knowers(thing).every((each) => each === id) ? own : el("p.aside", t("editor.shared_thing")),
        ];
      },
    }),
  ];
}

/** An empty `not` would never hold. */
function exceptions(when) {
  const part = when.at("not");
  return new Part(
    part.root,
    () => (part.value?.like?.length ? part.onchange() : (part.value = null)),
    part.path,
  );
}

function conditions(item) {
  const when = item.at("when");
  const isSet = (value) => value && (typeof value !== "object" || Object.keys(value).length > 0);
  // Examples that are added to another `not` would narrow it.
  const isPlainNot = Object.entries(when.value?.not ?? {}).every(
    ([name, value]) => name === "like" || !isSet(value),
  );
  const hasMore = Object.entries(when.value ?? {}).some(
    ([name, value]) => !CONDITIONS_SHOWN.includes(name) && isSet(value) && (name !== "not" || !isPlainNot),
  );
  return [
    lines(when.at("like"), t("editor.like"), t("editor.like_hint")),
    isPlainNot && lines(exceptions(when).at("like"), t("editor.unlike"), t("editor.unlike_hint")),
    el(
      "div.row",
      choice(when.at("situation"), t("editor.situation"), [["", t("editor.any")], ...termsOf("situation")], {
        inList: true,
      }),
      number(optional(when.at("trust")).at("min"), t("editor.least_trust"), 0, 100),
    ),
    flag(item.at("once"), t("editor.once")),
    hasMore && el("p.aside", t("editor.more_conditions")),
  ];
}

function spokenLines(npc) {
  return [
    el("p.aside", t("editor.lines_hint")),
    list(npc.at("voice", "lines"), {
      title: t("editor.line"),
      add: t("editor.add_line"),
      make: (others) => ({
        id: unusedId(
          "line",
          others.map((each) => each.id),
        ),
      }),
      controls: (line) => [
        paragraph(line.at("text"), t("editor.says"), t("editor.says_hint")),
        conditions(line),
      ],
    }),
  ];
}

function actions(npc) {
  const stances = [
    ["", t("editor.own_stance")],
    ...termsOf("stance").filter(([each]) => OVERRULING.includes(each)),
  ];
  return [
    el("p.aside", t("editor.actions_hint")),
    list(npc.at("actions"), {
      title: t("insight.action"),
      add: t("editor.add_action"),
      make: () => ({ when: {} }),
      controls: (action) => [
        el(
          "div.row",
          text(action.at("name"), t("editor.action_name")),
          choice(action.at("stance"), t("insight.stance"), stances),
        ),
        conditions(action),
        pairs(action.at("args"), t("editor.args")),
      ],
    }),
  ];
}

function companion(npc, { world }) {
  const [own, outlines] = [npc.at("companion"), el("div.stack")];
  const chapters = (outline) =>
    list(outline.at("chapters"), {
      title: t("editor.chapter"),
      add: t("editor.add_chapter"),
      make: () => ({}),
      controls: (chapter) => [
        text(chapter.at("title"), t("editor.title")),
        paragraph(chapter.at("text"), t("editor.chapter_text")),
      ],
    });

  function show() {
    const ids = Object.keys(own.at("stories").value ?? {});
    const change = (id, make) => async () => ((own.at("stories", id).value = await make()), show());
    fill(
      outlines,
      ids.map((id, place) =>
        el(
          "fieldset.stack",
          { name: own.at("stories", id).name },
          el("legend", t("editor.numbered", { title: t("story.outline"), number: place + 1 })),
          text(own.at("stories", id, "title"), t("editor.title")),
          chapters(own.at("stories", id)),
          el(
            "div.row.end",
            button(
              t("editor.remove_outline"),
              change(id, () => null),
              "quiet",
            ),
          ),
        ),
      ),
      el(
        "div",
        button(
          t("editor.add_outline"),
          change(unusedId("story", ids), () => firstOutline(world)),
        ),
      ),
    );
  }

  show();
  return [
    ["diary", "keepsake", "farewell"].map((name) => flag(own.at(name), t(`editor.${name}`))),
    el("h3", t("companion.stories")),
    outlines,
  ];
}

export const SECTIONS = { life, mind, things, lines: spokenLines, actions, plans, companion };
