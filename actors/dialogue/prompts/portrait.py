"""Who an NPC is and where it stands with people, in words. Its wants, fears and secrets stay out."""

from collections.abc import Collection, Iterator

from townsfolk.actors.dialogue.rendering.address import address_of
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.schedule import place_at
from townsfolk.actors.model.state.bond import stored_bond
from townsfolk.actors.model.state.feelings import is_glad, is_low
from townsfolk.actors.model.state.rapport import idiom_for
from townsfolk.actors.model.state.thread import dealings_with
from townsfolk.actors.model.state.tie import closest_first
from townsfolk.actors.model.state.wants import names_a_hidden_want, open_story
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.actors.relationships.bonds import bond_now, days_away, has_grudge
from townsfolk.actors.safety.care import worlds_help, worry_about
from townsfolk.actors.safety.open_stages import attitude_toward, positions_of
from townsfolk.actors.safety.taboos import taboos_toward
from townsfolk.memory.base.sentences import sentences_in
from townsfolk.memory.base.words import has_phrase

FOND_FROM = 50
DISLIKE_BELOW = 10
FAMILIAR_FROM = 30
CLOSE_FROM = 0.7
DISTANT_BELOW = 0.3


def character(npc: Npc, player: str, player_name: str) -> Iterator[str]:
    spec, language = npc.spec, npc.language
    yield phrase(language, "brief.role", me=spec.name, name=player_name)
    if spec.persona and names_a_hidden_want(npc, spec.persona):
        yield npc.teller.joined(
            each for each in sentences_in(spec.persona) if not names_a_hidden_want(npc, each)
        )
    elif spec.persona:
        yield spec.persona
    if spec.faction:
        yield phrase(language, "brief.faction", faction=spec.faction)
    if place := place_at(spec, npc.calendar, npc.now):
        yield phrase(language, "brief.place", place=place)
    yield from voice_of(npc, player)
    yield phrase(language, "brief.rule")
    if worry_about(npc, player):
        yield phrase(language, "brief.care", name=player_name)
        yield from filter(None, [worlds_help(npc, player, "danger")])


def voice_of(npc: Npc, player: str) -> Iterator[str]:
    """How it speaks to this player, and what it never says to them."""
    voice, language, taboos = npc.spec.voice, npc.language, taboos_toward(npc, player)
    idiom = idiom_for(npc, player)
    if voice.style and taboos.allow(voice.style):
        yield phrase(language, "brief.style", style=voice.style)
    if idiom and idiom.address:
        yield phrase(language, "brief.address", name=address_of(npc, player))
    examples = filter(taboos.allow, (*voice.examples, *(idiom.examples if idiom else ())))
    yield from (phrase(language, "brief.example", line=line) for line in examples)
    yield from (phrase(language, f"brief.taboo.{matter}") for matter in taboos.matters)


def relationship(npc: Npc, player: str, player_name: str) -> Iterator[str]:
    """No numbers, and no reasons: those quote deeds whose details may have blurred."""
    bond, rules = bond_now(npc, player), npc.rules.reply
    for change in open_story(npc, player):
        yield phrase(npc.language, f"brief.standing.want_{change.outcome}", want=change.want)
    for cover in dealings_with(npc, player).lies.values():
        yield phrase(npc.language, "brief.standing.story", name=player_name, words=cover)
    for position in positions_of(npc, player).values():
        if position.place:
            yield phrase(npc.language, "brief.standing.stage", arc=position.name, stage=position.stage.id)
    if attitude := attitude_toward(npc, player):
        yield phrase(npc.language, f"brief.manner.{attitude}")
    away = max(bond.days_away, days_away(npc, bond, npc.now))
    states = {
        "stranger": bond.familiarity <= npc.rules.bonds.daily_familiarity,
        "acquainted": npc.rules.bonds.daily_familiarity < bond.familiarity < FAMILIAR_FROM,
        "familiar": bond.familiarity >= FAMILIAR_FROM,
        "distrust": bond.trust < rules.cold_trust,
        "wary": rules.cold_trust <= bond.trust < rules.warm_trust,
        "trust": rules.warm_trust <= bond.trust < rules.confide_trust,
        "full_trust": bond.trust >= rules.confide_trust,
        "dislike": bond.affection < DISLIKE_BELOW,
        "fond": bond.affection >= FOND_FROM,
        "hurt": has_grudge(npc, bond),
        "let_down": bond.stood_up > 0,
        "away": away >= max(1, npc.rules.absence.grace_days),
        "glad": is_glad(npc),
        "low": is_low(npc),
    }
    for state in (state for state, holds in states.items() if holds):
        yield phrase(npc.language, f"brief.standing.{state}", name=player_name, days=away)


def relations(npc: Npc, talk: str, involved: Collection[str]) -> Iterator[str]:
    rules, names = npc.rules.brief, npc.teller.names
    ties = [tie for tie in closest_first(npc) if names(tie.to)]
    rest = ties[rules.closest_relations :]
    named = [
        tie for tie in rest if has_phrase(talk, names(tie.to) or "") or has_phrase(talk, tie.label or "")
    ]
    touched = dict.fromkeys((*named, *(tie for tie in rest if tie.to in involved)))
    for tie in (*ties[: rules.closest_relations], *list(touched)[: rules.touched_relations]):
        nearness = (
            "close"
            if tie.closeness >= CLOSE_FROM
            else "distant"
            if tie.closeness < DISTANT_BELOW
            else "known"
        )
        who = (
            phrase(npc.language, "brief.tie.labelled", who=names(tie.to), label=tie.label)
            if tie.label
            else names(tie.to)
        )
        told = phrase(npc.language, f"brief.tie.{nearness}", who=who)
        if stored_bond(npc, tie.to).lies_caught:
            told = npc.teller.joined((told, phrase(npc.language, "brief.tie.liar", who=names(tie.to))))
        yield told
