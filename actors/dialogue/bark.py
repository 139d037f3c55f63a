"""Reacting aloud to a deed, at once, whatever its schedule or its grudge."""

from townsfolk.actors.dialogue.rendering import barks, quests
from townsfolk.actors.dialogue.rendering.compose import finish
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.dialogue.utterance import reply_id, utter
from townsfolk.actors.intent.quests import errands_of
from townsfolk.actors.model.feed import ReplyOutput
from townsfolk.actors.model.messages import Event
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.model.state.thread import dealings_with
from townsfolk.actors.model.views import Reply, Speech
from townsfolk.actors.safety.care import must_keep_still


def react(turn: Turn, event: Event, repeats: float) -> None:
    actor, player = (
        event.account.actor or turn.party,
        next(iter(event.access.players), event.account.who or ""),
    )
    speaker = Speaker(turn, actor, ())
    if why := must_keep_still(turn, player):
        speech = Speech(reasons=(why,))
    else:
        if owed := next((each for each in errands_of(turn, actor.id) if each.is_owed_thanks), None):
            quests.thank(speaker, owed)
        else:
            barks.bark(speaker, event, repeats)
        finish(speaker, ())
        speech, speaker.result.may_be_reworded = speaker.result.speech(), False
    turn.reply = Reply(
        **dict(speech),
        id=reply_id(turn.id, event.id),
        npc=turn.id,
        player=player,
        in_reply_to=event.id,
        answers=(event.id,),
        status="now" if speech.lines else "silent",
    )
    if not speech.lines:
        return
    if speaker.dealings != dealings_with(turn, actor.id):
        turn.records.put(speaker.dealings)
    output = ReplyOutput(**dict(turn.reply), at=turn.calendar.iso(turn.now))
    if actor.type == "player":
        utter(turn, actor, output, speaker.result, event.id, event.turn + 1)
    else:
        turn.outputs.append(output)
