"""What a reply binds the NPC or the player to, whoever's words it is given in."""

from townsfolk.actors.dialogue.policy.heard import Decision, Heard
from townsfolk.actors.dialogue.policy.hushing import asks_for_silence, matters_of
from townsfolk.actors.dialogue.policy.pledges import give_word
from townsfolk.actors.dialogue.rendering import quests
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.society import silence, suspicion


def commit_to(speaker: Speaker, line: Heard, decision: Decision) -> None:
    turn, player, acts = speaker.turn, speaker.player, line.reading.acts
    if decision.situation in ("quest_accepted", "quest_declined"):
        quests.take_answer(speaker, line, decision)
    elif decision.situation == "accusation":
        if (accused := turn.party_of(decision.about or "")) and (loss := suspicion.latest_loss(turn)):
            suspicion.hear_accusation(turn, loss, player, accused, line.event)
    elif (decision.stance == "agree" or decision.situation == "confidence") and asks_for_silence(
        turn, player.id, line
    ):
        matters = matters_of(turn, player.id, line)
        if silence.swear(turn, player, line.event, line.turn, matters, paid="bribe" in acts):
            speaker.because("silence_promised", matters[-1].event)
    elif (
        decision.stance == "agree"
        and "request" in acts
        and give_word(turn, player, line.event, line.turn, line.text, line.reading.when)
    ):
        speaker.because("gave_word", line.event)
