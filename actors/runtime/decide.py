"""The rules' one entrance: a plain function of state, message and time."""

from typing import assert_never

from townsfolk.actors.companions import arcs, diary, idiom
from townsfolk.actors.dialogue import group, initiative, reply, utterance
from townsfolk.actors.dialogue.policy.circumstances import Circumstances
from townsfolk.actors.intent import plans, quests
from townsfolk.actors.intent.occasions import prospect_of
from townsfolk.actors.model.messages import (
    AddTies,
    Begin,
    CheckVisit,
    Claim,
    CompanyChanged,
    DiaryReworded,
    DropTie,
    Edit,
    FindLoss,
    GoOut,
    Hear,
    Message,
    Met,
    Night,
    Perceive,
    Perish,
    PlanAhead,
    PromiseDue,
    PutInAWord,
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
    SettleStep,
    Sever,
    Tempted,
    TryStep,
    WriteDiary,
    WriteFirst,
)
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.perception import claims
from townsfolk.actors.perception.claims import set_fact
from townsfolk.actors.relationships import bonds, promises
from townsfolk.actors.relationships.promises import Promise, conclude
from townsfolk.actors.runtime import corrections, intake, night, partings, visits
from townsfolk.actors.safety.taboos import taboos_toward
from townsfolk.actors.society import meetings, silence, suspicion, ties
from townsfolk.memory.base.records import Query
from townsfolk.memory.lifecycle.tiers import Visit
from townsfolk.memory.model.facts import ALIVE, fact_about
from townsfolk.memory.model.memories import Account


def decide(turn: Turn, message: Message) -> None:
    """Leaves the NPC's changes drafted in its records, and its timers, outputs and reply in the turn."""
    match message:
        case Perceive():
            intake.perceive(turn, message)
        case Hear():
            intake.hear(turn, message)
        case GoOut():
            intake.go_out(turn, message)
        case Met():
            intake.be_met(turn, message)
        case PlanAhead():
            meetings.plan(turn)
            quests.release_needless(turn)
        case TryStep():
            plans.attempt(turn, message, is_fit=_is_fit(turn, message))
        case CompanyChanged():
            plans.look_again(turn)
        case SettleStep():
            plans.settle(turn, message)
        case FindLoss():
            suspicion.find(turn, message)
        case Tempted():
            silence.tempt(turn, message.promise)
        case PutInAWord():
            group.put_in_a_word(turn, message)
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
        case DropTie():
            ties.drop_tie(turn, message.to)
        case Retire():
            reply.fall_silent(turn, turn.reason("died" if message.has_died else "retired"))
        case Perish():
            partings.perish(turn)
            return
        case Sever():
            partings.sever(turn, message.other)
        case Revive():
            revive(turn, message)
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
    intake.live_through_deeds(turn)
    initiative.give_thanks(turn)
    silence.review(turn)
    diary.follow_secrecy(turn)
    # These may remove a record, which no draft shows.
    plans.review(
        turn, afresh=isinstance(message, PlanAhead | Revive), in_full=isinstance(message, Night | Edit)
    )
    night.plan(turn)


def _is_fit(turn: Turn, message: TryStep) -> bool:
    """No plan does to a minor, or before one, what no line may say."""
    if (prospect := prospect_of(turn, message.step)) is None or message.scene is None:
        return True
    deed, there = prospect.step.do, (each.id for each in message.scene.company if each.type == "player")
    account = Account(deed.kind, text=deed.text, object=deed.object)
    return all(taboos_toward(turn, who).allow_telling(account) for who in (prospect.target or "", *there))


def revive(turn: Turn, message: Revive) -> None:
    """Its timers lapsed, and are set again. Others go on thinking it dead until they see it act."""
    if fact_about(turn.memory, turn.id, ALIVE):
        set_fact(turn, SetFact(Claim(turn.id, ALIVE, True), "open", about_player=False, turn=message.turn))
    for visit in turn.records.find(Visit):
        visits.close_visit(turn, visit.player)
    for promise in turn.records.find(Promise, Query(tags=("open",))):
        # Nobody could keep a promise to one who was not there.
        if promise.due is not None and promise.due < turn.now and promise.pledge != "deed":
            conclude(turn, promise, "released", turn.reason("out_of_play", promise.id))
    meetings.plan(turn)
    diary.resume(turn)
    night.plan_afresh(turn)
