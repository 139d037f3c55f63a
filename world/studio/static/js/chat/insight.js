// Why an NPC answered as it did: its decision, each stage of its recall, and its brief.

import { el, fill, latest } from "../dom.js";
import { mayRuleOut, ruleOut, writeAnswer } from "../editor/answer.js";
import { may } from "../key.js";
import { readingOf, readingView, teach } from "../reading.js";
import { button, empty, meter, reasons, tabs, tag } from "../widgets.js";
import { day, fraction, listed, t, term, whole } from "../words.js";

const LEADERS_SHOWN = 3;
export const PATIENCE_SECONDS = 45;

export class Insight {
  #body = el("div.stack");
  #foreseen = new Map();
  #views = null;

  constructor(world, npc, player) {
    Object.assign(this, { world, npc, player, api: world.api.at("npcs", npc.id) });
    const show = latest(
      (view) => this.#views?.[view]() ?? empty(t("insight.nothing")),
      (content) => fill(this.#body, content),
    );
    this.tabs = tabs(
      ["decision", "reading", "recall", "brief"].map((view) => [view, t(`insight.${view}`)]),
      show,
    );
    this.tabs.choose("decision");
    this.node = el("div.stack", this.tabs, this.#body);
  }

  /** Call it before a line is said. Afterwards the line is a memory itself, and would be its own best match. */
  async foresee({ id, text }) {
    if (this.#foreseen.has(id)) return;
    const [recall, brief] = await Promise.all([this.#recall(text), this.#brief(text)]);
    this.#foreseen.set(id, { recall, brief });
  }

  /** With no `line`, it was the player's that was chosen. */
  explain(line, said) {
    const speech = () => this.api.at("replies", (line ?? said).event).get();
    if (said && !line) this.tabs.chosen = "reading";
    this.#look((line ?? said) && speech, said?.event, said?.text);
  }

  showUnspoken(reply, said) {
    this.#look(() => reply, said.id, said.text);
  }

  #look(speech, event, text) {
    const then = this.#foreseen.get(event);
    const caveat = () => !then && el("p.aside", t("insight.as_of_now"));
    this.#views = speech && {
      decision: async () => {
        const reply = await speech();
        return [decisionView(reply), text && may("designer") && (await this.#mending(reply, text))];
      },
      reading: () => (text ? this.#reading(text) : empty(t("insight.unprompted"))),
      recall: async () =>
        text
          ? [caveat(), recallView(then?.recall ?? (await this.#recall(text)))]
          : empty(t("insight.unprompted")),
      brief: async () => [caveat(), briefView(then?.brief ?? (await this.#brief(text)))],
    };
    this.tabs.choose(this.tabs.chosen);
  }

  async #mending(reply, text) {
    const { world, npc } = this;
    const { lines } = (await this.api.get()).voice;
    const own = lines.find((line) => reply.lines.some((said) => said.id === line.id));
    const examples = own?.when?.like ?? [];
    return [
      examples.length > 0 && [
        el("h3", t("insight.written_for")),
        el(
          "ul.reasons",
          examples.map((each) => el("li", each)),
        ),
      ],
      el(
        "div.row",
        button(t("insight.other_answer"), () => writeAnswer(world, [text], [npc])),
        own && mayRuleOut(own) && button(t("insight.rule_out"), () => ruleOut(world, npc.id, own.id, text)),
        own && el("a", { href: world.link("edit", npc.id, { tab: "lines" }) }, t("insight.edit_lines")),
      ),
    ];
  }

  async #reading(text) {
    const mend = async () => (await teach(this.world, this.npc.id, text)) && this.tabs.choose("reading");
    return [
      el("q", text),
      el("h3", t("teach.read_as")),
      readingView(await readingOf(this.world, this.npc.id, text)),
      may("designer") && el("div.row", button(t("teach.misread"), mend)),
    ];
  }

  #recall(query) {
    const body = { query, player: this.player.id, explain: true };
    return this.api.at("recall").call("POST", { body, seconds: PATIENCE_SECONDS });
  }

  #brief(text) {
    return this.api
      .at("brief")
      .call("POST", { body: { player: this.player.id, text }, seconds: PATIENCE_SECONDS });
  }
}

function decisionView({ stance, manner, voice, action, reasons: why, recalled }) {
  const choices = [
    stance && [t("insight.stance"), term("stance", stance)],
    manner && [t("insight.manner"), term("manner", manner)],
    voice && [t("insight.voice"), term("voice", voice)],
    action && [t("insight.action"), action],
  ].filter(Boolean);
  const hit = (each) =>
    el(
      "li",
      each.text,
      el("p.aside", [day(each.at), term("how", each.source.how), term("clarity", each.clarity)].join(" · ")),
    );
  return [
    el(
      "dl.choices",
      choices.map(([name, value]) => el("div", el("dt", name), el("dd", value))),
    ),
    el("h3", t("common.why")),
    reasons(why),
    el("h3", t("insight.drew_on")),
    recalled.length ? el("ul.plain", recalled.map(hit)) : empty(t("insight.no_memory")),
  ];
}

function recallView({ explain, pending }) {
  const sought = [
    explain.topic && tag(t("insight.topic", { topic: explain.topic }), "notable"),
    explain.names.length > 0 && tag(t("insight.names", { names: listed(explain.names) })),
    explain.time && tag(`${explain.time.words} (${day(explain.time.start)} – ${day(explain.time.end)})`),
  ];
  const leader = ({ text, score }) =>
    el("div.leader", el("span.clipped", text), el("span.number", fraction(score)));
  const stage = ({ stage: name, matches, best }) =>
    el(
      "li",
      el(
        "div.row.apart",
        el("strong", term("stage", name)),
        el("span.aside", t("insight.matches", { count: whole(matches) })),
      ),
      best.slice(0, LEADERS_SHOWN).map(leader),
    );
  return [
    el("div.row", sought),
    pending > 0 && el("p.aside", t("insight.pending", { count: whole(pending) })),
    el("ol.stages", explain.stages.map(stage)),
  ];
}

function briefView({ sections, tokens, budget, left_out: leftOut }) {
  const section = ({ name, title, items, tokens: size }) => [
    el("h3.row.apart", title, el("span.number", whole(size))),
    el(
      "ul.reasons",
      items.map((item) => el("li", item.text)),
    ),
    leftOut[name] > 0 && el("p.aside", t("insight.left_out", { count: leftOut[name] })),
  ];
  return [
    el(
      "div.meters.figured",
      meter(t("insight.tokens"), tokens / budget, `${whole(tokens)} / ${whole(budget)}`),
    ),
    sections.map(section),
  ];
}
