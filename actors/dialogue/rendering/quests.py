"""The words of a quest: asking, hearing the answer, and giving thanks."""

from townsfolk.actors.dialogue.policy.heard import Decision, Heard
from townsfolk.actors.dialogue.rendering.material import Option
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.intent import quests
from townsfolk.actors.intent.occasions import prospect_of
from townsfolk.actors.model.conditions import When
from townsfolk.actors.model.definition import Action
from townsfolk.actors.model.state.steps import Errand
from townsfolk.memory.base.values import replace


def ask(speaker: Speaker, *, asked: bool) -> bool:
    turn, player, line = speaker.turn, speaker.player, speaker.last
    if line is None or speaker.tone == "cold" or speaker.is_wary:
        return False
    if (prospect := quests.to_offer(turn, player.id, asked=asked)) is None:
        return False
    quest, deed = prospect.step.quest, quests.deed_asked(prospect, player)
    words = quest.ask if quest else None
    if not (speaker.taboos.allow(words) and speaker.taboos.allow_telling(deed)):
        return False
    if words:
        speaker.say_one_of([words])
    else:
        speaker.say("quest.asked" if asked else "quest.ask", what=speaker.teller.clause(deed))
    speaker.result.is_scripted = speaker.result.is_binding = True
    speaker.because("quest_offered", line.event, name=player.name)
    quests.offer(turn, prospect, player.id, line.turn)
    return True


def give_work(speaker: Speaker, line: Heard) -> bool:
    """For "is there anything I can do?"."""
    turn = speaker.turn
    taken = (each.promise for each in quests.errands_of(turn, speaker.player.id) if each.status == "accepted")
    if promised := next(filter(None, (turn.memory.of_event(each or "") for each in taken)), None):
        speaker.because("quest_reminder", promised.event, name=speaker.player.name)
        return speaker.tell_one([Option(promised, "promise_open", asked=True)])
    return ask(speaker, asked=True)


def take_answer(speaker: Speaker, line: Heard, decision: Decision) -> None:
    turn, player = speaker.turn, speaker.player
    errand = quests.on_offer(turn, player.id)
    if errand is None or (prospect := prospect_of(turn, errand.step, player.id)) is None:
        return
    speaker.result.is_binding = True
    if decision.situation == "quest_accepted":
        quests.accept(turn, prospect, player, line.event)
    else:
        quests.close(turn, prospect, errand, "released" if decision.variant else "declined")


def thank(speaker: Speaker, errand: Errand) -> None:
    turn = speaker.turn
    turn.records.put(replace(errand, is_owed_thanks=False))
    prospect = prospect_of(turn, errand.step)
    quest = prospect.step.quest if prospect else None
    if not (quest and quest.thanks and speaker.say_one_of([quest.thanks])):
        speaker.say("quest.rewarded" if quest and quest.reward else "quest.thanked")
    if quest and quest.reward:
        speaker.result.action = Action(name=quest.reward.name, args=quest.reward.args, when=When())
    speaker.result.is_binding = True
    speaker.because("quest_done", errand.promise, name=speaker.player.name)
