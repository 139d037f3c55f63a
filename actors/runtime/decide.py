"""The rules' one entrance: a plain function of state, message and time."""

from typing import assert_never

from townsfolk.actors.companions import arcs, diary, idiom
from townsfolk.actors.dialogue import initiative, reply, utterance
from townsfolk.actors.dialogue.policy.circumstances import Circumstances
from townsfolk.actors.model.messages import (
    AddTies,
    Begin,
    CheckVisit,
    DiaryReworded,
    Edit,
    GoOut,
    Hear,
    Message,
    Met,
    Night,
    Perceive,
    PlanOuting,
    PromiseDue,
    Rederive,
    ReplyDue,
    Retire,
    ReviewArcs,
    Revive,
    Reworded,
    SetBond,
    SetFact,
    SetStage,
    SettleAbsence,
    WriteDiary,
    WriteFirst,
)
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.perception import claims
from townsfolk.actors.relationships import bonds, promises
from townsfolk.actors.runtime import corrections, intake, night, revival, visits
from townsfolk.actors.society import meetings, ties


def decide(turn: Turn, message: Message) -> None:
    """Leaves the NPC's changes drafted in its records, and its timers, outputs and reply in the turn."""
    match message:
        case Perceive():
            intake.perceive(turn, message)
        case Hear():
            intake.hear(turn, message)
        case GoOut():
            if meeting := meetings.go_out(turn, message):
                intake.meet(turn, meeting)
        case Met():
            intake.meet(turn, message.event)
        case PlanOuting():
            meetings.plan(turn)
        case CheckVisit():
            visits.check_visit(turn, message.player)
        case ReplyDue():
            reply.answer_waiting(turn, message.player)
        case PromiseDue():
            promises.fall_due(turn, message.promise)
        case WriteFirst():
            initiative.write_first(turn, message)
        case Reworded():
            utterance.reword(turn, message)
        case Night():
            night.tidy(turn)
        case AddTies():
            ties.add_ties(turn, message)
        case Retire():
            reply.fall_silent(turn, turn.reason("retired"))
        case Revive():
            revival.revive(turn, message)
        case SettleAbsence():
            bonds.settle_all(turn)
        case SetBond():
            bonds.set_bond(turn, message)
        case SetFact():
            claims.set_fact(turn, message)
        case Edit():
            corrections.edit(turn, message)
        case Rederive():
            corrections.rederive(turn, message.lines)
        case ReviewArcs():
            arcs.review(turn, Circumstances(turn, bonds.bond_now(turn, message.player)))
            initiative.announce_milestones(turn, message.player, number=1)
        case SetStage():
            arcs.set_stage(turn, message)
            initiative.announce_milestones(turn, message.player, message.turn)
        case WriteDiary():
            diary.write(turn)
        case DiaryReworded():
            diary.reword(turn, message)
        case Begin():
            idiom.begin(turn, message)
            visits.close_visit(turn, message.player.id)
        case _:
            assert_never(message)
    night.plan(turn)
