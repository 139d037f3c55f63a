"""A short reaction to a deed, by whom it befell, how the NPC stands with the doer, and what it remembers."""

from townsfolk.actors.dialogue.policy.actions import with_action
from townsfolk.actors.dialogue.policy.heard import Decision
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.model.messages import Event
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.bond import care_for, is_fair_game, is_hated
from townsfolk.actors.model.state.thread import spending
from townsfolk.actors.society.repute import telling_deeds
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Account

AGAIN_FROM = 0.5
"""Recent deeds of the same kind, the older counting less, from which it says "again"."""
FRIEND_FROM = 0.3
_COURTESIES = {"greet": "greeting", "farewell": "farewell", "apologize": "apology"}


def bark(speaker: Speaker, event: Event, repeats: float) -> None:
    """The speaker's `player` is the one who did it, of whatever type."""
    turn, account = speaker.turn, event.account
    moment = replace(speaker.moment("bark"), deed=event)
    reason = turn.reason("bark", event.id, what=turn.teller.plainly(account))
    decision, speaker.result.action = with_action(
        moment, Decision("answer", "bark", reason), speaker.dealings
    )
    if action := speaker.result.action:
        speaker.dealings = spending(turn, speaker.dealings, action)
    speaker.result.stance = decision.stance
    speaker.result.reasons.append(decision.reason)
    if speaker.say_designed(moment):
        return
    side, sort = _side_of(turn, account), _sort_of(turn, event)
    if side == "me" and account.kind in _COURTESIES:
        speaker.say(_COURTESIES[account.kind])
        return
    plain = ("sight", "plain") if account.actor is None and sort != "death" else (side, sort)
    forms = _particular(speaker, event, side, sort, repeats)
    # A sparring match is no attack.
    if event.intensity and not (sort == "kindness" and speaker.tone == "cold"):
        forms.append(f"{side}.{account.kind}")
    forms.append(".".join(plain))
    form = next((each for each in forms if speaker.picker.has(f"bark.{each}")), f"{side}.plain")
    speaker.say(f"bark.{form}", whom=turn.name_of(account.whom or ""))
    if speaker.player.type == "player" and (side, sort, speaker.tone) == ("me", "kindness", "cold"):
        speaker.tell_one(each for each in speaker.material.anchors() if each.situation == "sore")


def _particular(speaker: Speaker, event: Event, side: str, sort: str, repeats: float) -> list[str]:
    turn, doer = speaker.turn, speaker.player
    earlier = [each for each in telling_deeds(turn, doer.id) if each.event != event.id and each.valence < 0]
    is_rumoured = any(each.source.how == "heard" and turn.may_tell(each.access, doer.id) for each in earlier)
    is_a_person = doer.type != "entity" and event.account.actor is not None
    fits = {
        f"{side}.{sort}_by_beast": doer.type == "entity",
        f"{side}.{sort}_again": is_a_person
        and repeats >= AGAIN_FROM
        and (sort == "harm" or speaker.tone != "cold"),
        f"{side}.{sort}_by_friend": is_a_person and care_for(turn, doer.id) >= FRIEND_FROM,
        f"{sort}_as_rumoured": is_a_person and is_rumoured,
    }
    return [form for form, holds in fits.items() if holds]


def _side_of(npc: Npc, account: Account) -> str:
    if account.whom == npc.id:
        return "me"
    if account.whom and (is_hated(npc, account.whom) or is_fair_game(npc, account)):
        return "enemy"
    return "friend" if account.whom and care_for(npc, account.whom) >= FRIEND_FROM else "other"


def _sort_of(npc: Npc, event: Event) -> str:
    kind = npc.kind_of(event)
    if kind.effect == "death":
        return "death"
    if not (event.intensity and event.account.actor):
        return "plain"
    return "harm" if kind.harmful else "kindness" if kind.affection >= 1 else "plain"
