"""The audit's own checks. None reads a score or a threshold of admission, so they can catch that rule out.

They go by what the game sent, by what a kind is in itself, and by the NPC's other records.
"""

from collections import Counter
from collections.abc import Iterator

from townsfolk.actors.dialogue.understanding.chances import WORDS_ALONE
from townsfolk.actors.dialogue.understanding.feeling import tells_great_news
from townsfolk.actors.model.kinds import USUAL_INTENSITY
from townsfolk.actors.model.patterns import cues
from townsfolk.actors.relationships.promises import Promise
from townsfolk.actors.society.meetings import MEETING_PREFIX
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.words import normalise, say_the_same
from townsfolk.memory.model.memories import SPEECH, Account, Memory, Verdict
from townsfolk.world.api.audit_models import AuditFlag, FlagCode
from townsfolk.world.api.requests import EventSpec, id_of
from townsfolk.world.audit.evidence import PeriodRecords
from townsfolk.world.audit.wording import say
from townsfolk.world.core.state import SetAside, event_as_heard

SLIGHT = 0.2
"""Emotion and consequence of a kind, at an event's intensity, below which it is trivia for anyone."""
GRAVE = 0.65
"""The same from which nobody who lived it should forget it."""
MOST_COPIES = 3
LONGEST_OPEN_DAYS = 30


def flags_of(evidence: PeriodRecords) -> list[AuditFlag]:
    return list(_Checks(evidence).all())


def _alike(account: Account) -> tuple[str, str | None, str | None]:
    return account.kind, account.who, account.whom


def _identical(memory: Memory) -> tuple[object, ...]:
    return *_alike(memory.account), normalise(memory.account.text or ""), memory.account.object


class _Checks:
    def __init__(self, evidence: PeriodRecords) -> None:
        self._evidence = evidence
        self._npc = evidence.npc
        self._copies = Counter(map(_identical, evidence.long_term.values()))
        self._held_alike = {_alike(memory.account) for memory in evidence.long_term.values()}
        self._held_words = {memory.account.text or "" for memory in evidence.long_term.values()}
        self._promises = {promise.id: promise for promise in evidence.read(Promise)}

    def all(self) -> Iterator[AuditFlag]:
        for perception in self._evidence.perceptions:
            if memory := perception.kept:
                sent = event_as_heard(self._evidence.snapshot.records, memory.event) if memory.event else None
                yield from self._trivia(memory, sent)
                yield from self._incomplete(memory, sent)
                yield from self._contradictions(memory, sent)
            elif perception.verdict and not perception.verdict.forgotten:
                yield from self._missed(perception.verdict)
        yield from self._overdue()
        for aside in self._evidence.snapshot.records.find(
            SetAside, Query(since=self._evidence.start, until=self._evidence.end)
        ):
            if aside.npc == self._npc.id and aside.event:
                why = say(self._npc.language, "because.set_aside")
                yield AuditFlag(
                    code="weighty_missed",
                    npc=aside.npc,
                    event=aside.event,
                    memory=None,
                    text=aside.event,
                    why=why,
                )
        for shelf, key in self._evidence.unreadable:
            why = say(self._npc.language, "because.unreadable", shelf=shelf)
            yield AuditFlag(
                code="unreadable",
                npc=self._npc.id,
                event=None,
                memory=key if shelf == Memory.shelf else None,
                text=key,
                why=why,
            )

    def _flag(
        self, code: FlagCode, record: Memory | Verdict | Promise, because: str, /, **values: object
    ) -> AuditFlag:
        event = record.id if isinstance(record, Promise) else record.event
        return AuditFlag(
            code=code,
            npc=self._npc.id,
            event=event,
            memory=record.id if isinstance(record, Memory) else None,
            text=self._npc.teller.sentence(record.account),
            why=say(self._npc.language, f"because.{because}", **values),
        )

    def _gravity(self, account: Account, intensity: float) -> float:
        kind = self._npc.rules.kinds.get(account.kind)
        return kind.gravity(intensity) if kind else 0.0

    def _trivia(self, memory: Memory, sent: EventSpec | None) -> Iterator[AuditFlag]:
        account, text, persona = memory.account, memory.account.text or "", self._npc.spec.persona
        if memory.locked or memory.corrected:
            return
        if memory.id == self._npc.memory.id_for(memory.event, "reply"):
            yield self._flag("trivia_kept", memory, "own_words")
        elif persona and text and say_the_same(text, persona):
            yield self._flag("trivia_kept", memory, "persona")
        elif account.kind == SPEECH and not cues.substance(text) and not (sent and sent.reading):
            yield self._flag("trivia_kept", memory, "filler")
        elif (
            account.kind != SPEECH
            and self._gravity(account, sent.intensity if sent else USUAL_INTENSITY) < SLIGHT
        ):
            if not cues.gravity_of_report(text):
                yield self._flag("trivia_kept", memory, "slight", kind=account.kind)
        elif (copies := self._copies[_identical(memory)]) > MOST_COPIES and self._gravity(
            account, USUAL_INTENSITY
        ) < GRAVE:
            yield self._flag("trivia_kept", memory, "repeated", count=copies)

    def _missed(self, verdict: Verdict) -> Iterator[AuditFlag]:
        account = verdict.account
        if verdict.kept:
            yield self._flag("weighty_missed", verdict, "lost")
        elif verdict.source.how != "lived":
            return
        elif account.kind == SPEECH:
            words = account.text or ""
            is_weighty = cues.tells_of_loss(words) or tells_great_news(WORDS_ALONE.chances(words))
            if is_weighty and not any(say_the_same(words, held) for held in self._held_words):
                yield self._flag("weighty_missed", verdict, "life_event")
        elif self._gravity(account, verdict.intensity) >= GRAVE and _alike(account) not in self._held_alike:
            yield self._flag("weighty_missed", verdict, "grave", kind=account.kind)

    def _incomplete(self, memory: Memory, sent: EventSpec | None) -> Iterator[AuditFlag]:
        kind = self._npc.rules.kinds.get(memory.account.kind)
        for role in ("actor", "target"):
            needed = (kind and getattr(kind, role) == "required") or (sent and getattr(sent, role))
            if needed and getattr(memory.account, role) is None:
                yield self._flag("no_roles", memory, "role", role=role)
        if sent is None and not (memory.event or "").startswith(MEETING_PREFIX):
            yield self._flag("no_source", memory, "no_event")
        elif memory.source.how == "heard" and not memory.source.chain:
            yield self._flag("no_source", memory, "no_chain")

    def _contradictions(self, memory: Memory, sent: EventSpec | None) -> Iterator[AuditFlag]:
        account = memory.account
        if memory.at > self._npc.now:
            yield self._flag("contradiction", memory, "future")
        if memory.hearing and memory.hearing.shaded_by:
            # To believe a recorded lie is no fault of memory.
            return
        # An event that settles a promise takes its roles from the promise, and a reply has its line's id.
        is_reply = memory.turn % 2
        if sent and not (sent.promise or memory.corrected or is_reply):
            who, whom = id_of(sent.actor), id_of(sent.target)
            if (
                account.kind != sent.kind
                or account.who not in (None, who)
                or account.whom not in (None, whom)
            ):
                yield self._flag(
                    "contradiction", memory, "differs", kind=sent.kind, who=who or "-", whom=whom or "-"
                )
        promise = self._promises.get(memory.event or "")
        # A promise that was asked for has the id of the request, and so has the reply.
        is_its_memory = promise and promise.account.who == account.who and not is_reply
        if promise and is_its_memory and memory.status not in (promise.status, "mended"):
            yield self._flag(
                "contradiction", memory, "promise_differs", memory=memory.status, promise=promise.status
            )
        actor = self._evidence.snapshot.roster.member(account.who) if account.who else None
        if actor and actor.died_at is not None and memory.at > actor.died_at:
            yield self._flag("contradiction", memory, "after_death", who=actor.name)

    def _overdue(self) -> Iterator[AuditFlag]:
        """Any promise that the game made by the period's end: one that is never settled stays a fault."""
        npc = self._npc
        for promise in self._promises.values():
            if promise.status != "open" or promise.pledge or promise.at >= self._evidence.end:
                continue
            days = (npc.now - promise.at) // npc.rules.player_day
            if promise.due is not None and promise.due + 1 < npc.now:
                yield self._flag("overdue_promise", promise, "past_due", due=npc.calendar.iso(promise.due))
            elif promise.due is None and days > LONGEST_OPEN_DAYS:
                yield self._flag("overdue_promise", promise, "never_settled", days=days)
