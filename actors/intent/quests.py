"""A step that a player is asked to do: offered, taken on as a promise, and done or not."""

from townsfolk.actors.intent.deeds import note_done
from townsfolk.actors.intent.occasions import Prospect, prospect_of, prospects
from townsfolk.actors.model.feed import QuestOutput
from townsfolk.actors.model.messages import Event
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.state.steps import Errand, StepState, state_of
from townsfolk.actors.model.state.wants import WantHistory, wants_now
from townsfolk.actors.model.views import PromiseStatus, QuestStatus
from townsfolk.actors.model.wording.phrases import phrase, phrases
from townsfolk.actors.relationships import promises
from townsfolk.actors.relationships.bonds import bond_now
from townsfolk.actors.relationships.promises import Promise
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.values import replace
from townsfolk.memory.base.words import has_phrase
from townsfolk.memory.model.memories import Access, Account, Party

_OUTCOMES: dict[PromiseStatus, QuestStatus] = {
    "kept": "done",
    "broken": "failed",
    "released": "released",
    "excused": "released",
}


def errands_of(npc: Npc, player: str) -> list[Errand]:
    return npc.records.find(Errand, Query(subject=player)) if npc.spec.intent.plans else []


def to_offer(npc: Npc, player: str, *, asked: bool) -> Prospect | None:
    """One at a time. Unless it is `asked` for work, it does not press one that the player has passed over."""
    earlier = {each.step: each for each in errands_of(npc, player)}
    if any(each.status == "accepted" for each in earlier.values()):
        return None
    lately = npc.now - npc.memory.player_time(npc.rules.plans.ask_again)
    for prospect in prospects(npc, player):
        errand = earlier.get(prospect.step.id)
        is_too_soon = errand and errand.at > lately and (errand.status == "failed" or not asked)
        if errand and errand.status == "done":
            is_too_soon = npc.now < errand.at + npc.memory.player_time(prospect.step.every)
        if not is_too_soon and is_open_to(prospect, player):
            return prospect
    return None


def is_open_to(prospect: Prospect, player: str) -> bool:
    npc, step = prospect.npc, prospect.step
    if step.quest is None or step.do.kind not in npc.rules.kinds:
        return False
    least, state = step.quest.trust, state_of(npc, step.id)
    if bond_now(npc, player).trust < (npc.rules.plans.quest_trust if least is None else least):
        return False
    if prospect.waits_for() or not prospect.fits() or prospect.target == player:
        return False
    taken = sum(each.step == step.id for each in npc.records.find(Errand, Query(tags=("accepted",))))
    return state.done + taken < step.times


def on_offer(npc: Npc, player: str) -> Errand | None:
    """In this visit. One who has said no may think better of it."""
    over = npc.now - npc.memory.player_time(npc.rules.tiers.visit_idle)
    offered = (
        each for each in errands_of(npc, player) if each.status in ("offered", "declined") and each.at > over
    )
    return max(offered, key=lambda each: each.turn, default=None)


def deed_asked(prospect: Prospect, player: Party) -> Account:
    npc, deed = prospect.npc, prospect.step.do
    who = prospect.target or (npc.id if npc.rules.kinds[deed.kind].target == "required" else None)
    target = npc.party_of(who) or Party(who, who, "entity") if who else None
    return Account(deed.kind, player, target, deed.text, deed.object and npc.name_of(deed.object))


def offer(turn: Turn, prospect: Prospect, player: str, number: int) -> None:
    _note(turn, prospect, Errand(player, prospect.step.id, "offered", turn.now, number))


def close(turn: Turn, prospect: Prospect, errand: Errand, status: QuestStatus) -> None:
    """An offer that came to nothing."""
    _note(turn, prospect, replace(errand, status=status, at=turn.now))


def accept(turn: Turn, prospect: Prospect, player: Party, line: str) -> None:
    """A day that the line names is the one on which it falls due."""
    quest, asked = prospect.step.quest, deed_asked(prospect, player)
    due = turn.now + turn.memory.player_time((quest and quest.within) or turn.rules.plans.quest_within)
    if (spoken := turn.records.get(Promise, line)) and spoken.pledge == "deed" and spoken.due:
        due = spoken.due
        promises.conclude(turn, spoken, "released", turn.reason("promise_replaced", line))
    matter = asked.object or (asked.target.name if asked.target and asked.whom != turn.id else None)
    text = phrases(turn.language)["account.quest_for_want"]
    if matter:
        text = phrase(turn.language, "account.quest", what=matter)
    account = Account("promise", player, turn.party, text, whole=True)
    promise = turn.own_event(f"quest:{fingerprint(turn.id, line)}", account)
    turn.deeds.append(replace(promise, due=due, cause=line, access=_between(player.id)))
    _note(turn, prospect, Errand(player.id, prospect.step.id, "accepted", turn.now, promise=promise.id), due)


def take_in(turn: Turn, event: Event) -> None:
    """The deed that was asked for keeps the promise, whether the NPC saw it or has heard of it."""
    actor = event.account.actor
    for errand in errands_of(turn, actor.id) if actor and actor.type == "player" else ():
        prospect, promise = (
            prospect_of(turn, errand.step, errand.player),
            turn.records.get(Promise, errand.promise or ""),
        )
        if (
            actor
            and prospect
            and promise
            and _is_awaited(prospect, errand)
            and _fulfils(prospect, actor, event)
        ):
            kept = turn.own_event(
                f"kept:{fingerprint(promise.id)}", Account("promise_kept", actor, turn.party)
            )
            if event.at >= promise.at:
                turn.deeds.append(
                    replace(
                        kept,
                        access=_between(actor.id),
                        at=event.at,
                        promise=promise.id,
                        due=promise.due,
                        cause=event.id,
                    )
                )


def review(turn: Turn) -> None:
    """After each message. A quest follows its promise, which the game may also settle."""
    if not turn.spec.intent.plans:
        return
    for record in turn.records.drafted():
        if isinstance(record, Promise) and record.status != "open":
            for errand in errands_of(turn, record.other):
                if errand.promise == record.id and errand.status not in ("done", _OUTCOMES[record.status]):
                    _conclude(turn, errand, _OUTCOMES[record.status])
    if any(isinstance(each, WantHistory | StepState) for each in turn.records.drafted()):
        release_needless(turn)


def release_needless(turn: Turn) -> None:
    """Nobody is held to a quest that is done, whose want has ended, or that is no longer defined."""
    for errand in turn.records.find(Errand, Query(tags=("accepted",))):
        prospect, promise = prospect_of(turn, errand.step), turn.records.get(Promise, errand.promise or "")
        if promise and (prospect is None or not _is_needed(prospect)):
            reason = turn.reason("quest_released", promise.id, name=turn.name_of(errand.player))
            promises.conclude(turn, promise, "released", reason)
            _conclude(turn, errand, "released")


def _between(player: str) -> Access:
    """A quest stems from their words, and is as private."""
    return Access("confided", (player,), speech=True)


def _is_needed(prospect: Prospect) -> bool:
    npc = prospect.npc
    return prospect.want in wants_now(npc) and state_of(npc, prospect.step.id).done < prospect.step.times


def _is_awaited(prospect: Prospect, errand: Errand) -> bool:
    """Late is better than never, as long as nobody else has done it."""
    return errand.status in ("accepted", "failed") and _is_needed(prospect)


def _fulfils(prospect: Prospect, player: Party, event: Event) -> bool:
    """Any wolf will do for "wolf": an entity is known by its faction or its name too."""
    asked, done = deed_asked(prospect, player), event.account
    target, details = done.target, done.object or done.text or ""
    is_of_the_kind = (
        target
        and target.type == "entity"
        and asked.whom
        and (target.faction == asked.whom or has_phrase(target.name, asked.whom))
    )
    wanted = filter(None, (asked.object, prospect.step.do.object))
    return (
        done.kind == asked.kind
        and bool(asked.whom in (None, done.whom) or is_of_the_kind)
        and (asked.object is None or any(has_phrase(details, each) for each in wanted))
    )


def _conclude(turn: Turn, errand: Errand, status: QuestStatus) -> None:
    errand = replace(errand, status=status, at=turn.now, is_owed_thanks=status == "done")
    if (prospect := prospect_of(turn, errand.step, errand.player)) is None:
        turn.records.put(errand)
        return
    _note(turn, prospect, errand)
    if status == "done" and (player := turn.party_of(errand.player)):
        reason = turn.reason("quest_done", errand.promise, name=player.name)
        done = replace(
            turn.own_event(errand.promise or "", deed_asked(prospect, player)), access=_between(player.id)
        )
        note_done(turn, prospect, state_of(turn, errand.step), done, reason)


def _note(turn: Turn, prospect: Prospect, errand: Errand, due: int | None = None) -> None:
    turn.records.put(errand)
    turn.outputs.append(
        QuestOutput(
            at=turn.calendar.iso(turn.now),
            npc=turn.id,
            want=prospect.want,
            step=errand.step,
            reason=turn.reason(f"quest_{errand.status}", errand.promise, name=turn.name_of(errand.player)),
            player=errand.player,
            status=errand.status,
            promise=errand.promise,
            due=None if due is None else turn.calendar.iso(due),
        )
    )
