"""All that a world holds of one player today, in a form that they could be handed."""

from collections.abc import Iterator

from townsfolk.actors.companions.diary_pages import entry_view
from townsfolk.actors.dialogue.rendering.diary_mentions import open_to
from townsfolk.actors.dialogue.rendering.memory_views import fact_view, memory_view
from townsfolk.actors.model.companion_views import DiaryEntryView
from townsfolk.actors.model.feed import AsideOutput, CareOutput, MessageOutput, ReplyOutput
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.bond import Bond
from townsfolk.actors.model.state.diary import DiaryEntry, Passage
from townsfolk.actors.relationships.promises import Promise, promise_view
from townsfolk.memory.base.records import Record, position
from townsfolk.memory.model.facts import Fact
from townsfolk.memory.model.memories import SPEECH, Line, Memory
from townsfolk.world.api.player_export import Dossier, HeldByNpc, SentEvent, TranscriptLine
from townsfolk.world.companions import lookups, stories
from townsfolk.world.core.lookups import player_view
from townsfolk.world.core.names import bond_today
from townsfolk.world.core.snapshot import Snapshot
from townsfolk.world.core.state import SideStory, id_in
from townsfolk.world.privacy.footprint import events_of
from townsfolk.world.store import rows


def dossier_of(snapshot: Snapshot, player: str) -> Dossier:
    member, iso = snapshot.roster.known(player, "player"), snapshot.roster.calendar.iso
    connection, live = snapshot.connection, snapshot.store.live

    def is_anothers_speech(kind: object, speaker: str | None) -> bool:
        who = snapshot.roster.member(speaker) if kind == SPEECH and speaker else None
        return who is not None and who.type == "player" and who.id != player

    held: dict[str, list[Record]] = {}
    for owner, record in rows.holding(connection, live, [player]):
        if isinstance(record, Memory | Line) and is_anothers_speech(record.account.kind, record.account.who):
            continue
        if isinstance(record, SideStory) and record.player == player:
            held.setdefault(record.npc, []).append(record)
        elif owner != rows.WORLD and _is_about(record, player):
            held.setdefault(owner, []).append(record)
    return Dossier(
        world=snapshot.store.id,
        now=iso(snapshot.progress.now),
        player=player_view(member),
        events=tuple(
            SentEvent(at=iso(entry.at), event=entry.request)
            for entry in events_of(snapshot.records, connection, live, player)
            if not is_anothers_speech(entry.request["kind"], id_in(entry.request.get("actor")))
        ),
        npcs=tuple(
            _held_by(snapshot, snapshot.npc(npc), player, sorted(held[npc], key=position))
            for npc in sorted(held)
        ),
        outputs=tuple(
            each
            for each in snapshot.store.outputs_holding(connection, [player])
            if isinstance(each, ReplyOutput | MessageOutput | AsideOutput | CareOutput)
            and each.player == player
        ),
    )


def _is_about(record: Record, player: str) -> bool:
    if isinstance(record, Passage):
        return _is_about(record.memory, player)
    if isinstance(record, Memory | Line):
        return player in (record.account.who, record.account.whom)
    return isinstance(record, Bond | Fact | Promise) and record.filing().subject == player


def _held_by(snapshot: Snapshot, npc: Npc, player: str, records: list[Record]) -> HeldByNpc:
    return HeldByNpc(
        npc=npc.id,
        name=npc.spec.name,
        bond=bond_today(snapshot.records, npc, player)
        if any(isinstance(each, Bond) for each in records)
        else None,
        memories=tuple(memory_view(npc, each) for each in records if isinstance(each, Memory)),
        transcript=tuple(
            TranscriptLine(
                at=npc.calendar.iso(each.at),
                event=each.event,
                who=each.account.who,
                whom=each.account.whom,
                text=each.words,
            )
            for each in records
            if isinstance(each, Line)
        ),
        facts=tuple(fact_view(npc, each) for each in records if isinstance(each, Fact)),
        promises=tuple(promise_view(npc, each) for each in records if isinstance(each, Promise)),
        arcs=lookups.arcs(npc, player),
        diary=tuple(_diary_of(npc, player, [each for each in records if isinstance(each, Passage)])),
        stories=tuple(
            stories.whole(snapshot.roster, each) for each in records if isinstance(each, SideStory)
        ),
    )


def _diary_of(npc: Npc, player: str, theirs: list[Passage]) -> Iterator[DiaryEntryView]:
    ids = {each.memory.id for each in theirs}
    for day in sorted({each.date for each in theirs}):
        passages = [each for each in open_to(npc, day, player) if each.memory.id in ids]
        if passages and (entry := npc.records.get(DiaryEntry, day)):
            yield entry_view(npc, entry, passages)
