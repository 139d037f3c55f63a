"""What an NPC says as an arc moves: a stage's opening, or its question before a one-way step."""

from dataclasses import replace

from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.safety.open_stages import Position, unsaid_to


def words_for(position: Position) -> str | None:
    if position.course.unsaid == "opening":
        return position.stage.opening
    return position.pending.ask if position.pending else None


def are_answer_enough(speaker: Speaker) -> bool:
    """They are when the line brought them about, or when they are the NPC's last."""
    event = speaker.last.event if speaker.last else None
    return any(
        words_for(each) and (each.stage.silent or (event and each.course.answers == event))
        for each in unsaid_to(speaker.turn, speaker.player.id)
    )


def say_milestones(speaker: Speaker) -> None:
    for position in unsaid_to(speaker.turn, speaker.player.id):
        speaker.turn.records.put(replace(position.course, unsaid=None, answers=None))
        if words := words_for(position):
            speaker.say_one_of([words])
        is_asking = position.course.unsaid == "ask"
        stage = position.course.pending if is_asking else position.stage.id
        speaker.because("stage_pending" if is_asking else "stage_entered", arc=position.name, stage=stage)
