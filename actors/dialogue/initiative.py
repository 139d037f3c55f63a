"""Writing first: to a player whom the NPC is fond of and has not seen for a while, or as an arc moves."""

from townsfolk.actors.dialogue.policy.stance import tone_toward
from townsfolk.actors.dialogue.rendering import quests
from townsfolk.actors.dialogue.rendering.compose import compose, compose_milestones, finish
from townsfolk.actors.dialogue.rendering.composition import Composition
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.dialogue.utterance import utter
from townsfolk.actors.model.feed import MessageOutput
from townsfolk.actors.model.messages import WriteFirst
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.schedule import free_at
from townsfolk.actors.model.state.bond import Bond, stored_bond
from townsfolk.actors.model.state.steps import Errand
from townsfolk.actors.model.state.thread import dealings_with
from townsfolk.actors.relationships.bonds import bond_now
from townsfolk.actors.relationships.promises import open_promises
from townsfolk.actors.safety.allowance import is_over_the_limit
from townsfolk.actors.safety.care import must_keep_still
from townsfolk.actors.safety.open_stages import silent_stage, unsaid_to
from townsfolk.memory.base.units import DAY, fingerprint
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Party, Reason

WEEK = 7 * DAY


def plan(turn: Turn, player: str) -> None:
    """At the end of a visit. One visit leads to one message at most, so silence is never pestered."""
    bond = stored_bond(turn, player)
    if bond.last_contact is not None and _is_fond(turn, bond):
        wait = turn.memory.player_time(turn.rules.initiative.after) * (
            1 + turn.draw("first", player, turn.now) / 2
        )
        due = free_at(turn.spec, turn.calendar, turn.now + int(wait))
        turn.send_later(due, WriteFirst(player, bond.last_contact), player)


def write_first(turn: Turn, message: WriteFirst) -> None:
    bond, dealings = bond_now(turn, message.player), dealings_with(turn, message.player)
    lately = tuple(at for at in dealings.wrote_first if turn.now - at < turn.memory.player_time(WEEK))
    if bond.last_contact != message.last_contact or not _is_fond(turn, bond):
        return
    if len(lately) >= turn.rules.initiative.weekly_limit or (lately and lately[-1] > message.last_contact):
        return
    if is_over_the_limit(turn, message.player) or silent_stage(turn, message.player):
        return
    promised = open_promises(turn, message.player)
    if any(promise.pledge == "return" for promise in promised):
        return
    turn.records.put(replace(dealings, wrote_first=(*lately, turn.now)))
    player = Party(message.player, turn.name_of(message.player), "player")
    reason = turn.reason("wrote_first", name=player.name, affection=f"{bond.affection:g}")
    _send(turn, player, compose(turn, player, (), None), fingerprint(turn.id, player.id, turn.now), 1, reason)


def announce_milestones(turn: Turn, player_id: str, number: int) -> None:
    """`number` orders it among the things of this moment. For a minor at the limit, it waits for a reply."""
    if (unsaid := unsaid_to(turn, player_id)) and not is_over_the_limit(turn, player_id):
        player = Party(player_id, turn.name_of(player_id), "player")
        moves = [(each.name, each.course.moves) for each in unsaid]
        if (composition := compose_milestones(turn, player)).lines:
            _send(turn, player, composition, fingerprint(turn.id, player_id, turn.now, moves), number)


def give_thanks(turn: Turn) -> None:
    """For a quest that this turn saw done. Where it may say no more, the reward still goes out."""
    for errand in turn.records.drafted():
        if isinstance(errand, Errand) and errand.is_owed_thanks:
            speaker = Speaker(turn, Party(errand.player, turn.name_of(errand.player), "player"), ())
            quests.thank(speaker, errand)
            finish(speaker, ())
            if must_keep_still(turn, errand.player):
                speaker.result.lines = []
            _send(turn, speaker.player, speaker.result, fingerprint(turn.id, errand.promise), 1)


def _send(
    turn: Turn, player: Party, composition: Composition, mark: str, number: int, *reasons: Reason
) -> None:
    speech, at = composition.speech(*reasons), turn.calendar.iso(turn.now)
    output = MessageOutput(**dict(speech), id=f"w-{mark}", player=player.id, at=at, npc=turn.id)
    if speech.lines:
        utter(turn, player, output, composition, output.id, number)
    else:
        turn.outputs.append(output)


def _is_fond(npc: Npc, bond: Bond) -> bool:
    rules = npc.rules.initiative
    return rules.weekly_limit > 0 and bond.affection >= rules.affection and tone_toward(npc, bond) != "cold"
