"""Importing a chat log: each line becomes a `say` that all who have joined the chat hear."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.words import is_chinese
from townsfolk.memory.model.memories import SPEECH
from townsfolk.tools.connection import WorldClient
from townsfolk.tools.importers.chats.log import ChatLog
from townsfolk.tools.importers.people import KnownPeople, ensure_world, usable_id
from townsfolk.world.api.answers import EventResults, NpcView, PlayerView
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.requests import MOST_WITNESSES, EventBatch, EventSpec, PlayerSpec, PutNpc, WorldSpec

LINES_IN_A_REQUEST = 100
"""Few enough that the progress bar moves every few seconds."""


@dataclass(frozen=True)
class ChatCast:
    ids: dict[str, str]
    """Each speaker's id."""
    npcs: dict[str, str]
    """The id and name of each NPC in the chat."""
    undefined: frozenset[str]
    """Who the world does not have yet, in the role that the chat gives them."""

    @property
    def players(self) -> dict[str, str]:
        return {who: speaker for speaker, who in self.ids.items() if who not in self.npcs}


@dataclass(frozen=True, slots=True)
class ChatCounts:
    new: int
    out_of_order: int


async def cast_of(client: WorldClient, log: ChatLog, wanted: Sequence[str]) -> ChatCast:
    """Decides who the NPCs are, and changes nothing."""
    known = await KnownPeople.of(client)
    spoken = Counter(line.speaker for line in log.lines)
    if len(spoken) > MOST_WITNESSES:
        raise Invalid(f"The log has {len(spoken)} speakers, and the limit is {MOST_WITNESSES}. Split it.")
    ids = {speaker: _id_for(speaker, known) for speaker in spoken}
    by_lower_case = {speaker.casefold(): speaker for speaker in spoken}
    names = [by_lower_case.get(name.casefold(), name) for name in wanted or log.npcs]
    names += [speaker for speaker in spoken if ids[speaker] in known.npcs]
    if not names:
        if len(spoken) == 1:
            raise Invalid("The log has one speaker. Name the NPC who speaks or hears it, with --npc NAME.")
        # A chat of two is opened by the player. At a table, whoever voices the world talks most.
        names = [list(spoken)[1] if len(spoken) == 2 else spoken.most_common(1)[0][0]]
    npcs = {_id_for(name, known): name for name in names}
    return ChatCast(
        ids, npcs, frozenset({*npcs, *ids.values()} - known.names.keys()) | (npcs.keys() - known.npcs)
    )


async def import_chat(
    client: WorldClient, log: ChatLog, cast: ChatCast, advance: Callable[[int], None]
) -> ChatCounts:
    chinese = sum(is_chinese(line.text) for line in log.lines) > len(log.lines) / 2
    world = await ensure_world(client, WorldSpec(start=log.start, language="zh" if chinese else "en"))
    for who, name in (cast.npcs | cast.players).items():
        if who in cast.undefined and who in cast.npcs:
            await client.call("PUT", "npcs", who, body=PutNpc(name=name), answer=NpcView)
        elif who in cast.undefined:
            await client.call("PUT", "players", who, body=PlayerSpec(name=name), answer=PlayerView)

    times, out_of_order = _times_in_order(log, ZoneInfo(world.timezone))
    events, applied = list(_events(log, cast, times)), 0
    for start in range(0, len(events), LINES_IN_A_REQUEST):
        batch = EventBatch(events=tuple(events[start : start + LINES_IN_A_REQUEST]))
        answer = await client.call("POST", "events", body=batch, answer=EventResults)
        applied += sum(result.status == "applied" for result in answer.results)
        advance(len(batch.events))
    return ChatCounts(applied, out_of_order)


def _times_in_order(log: ChatLog, zone: ZoneInfo) -> tuple[list[datetime | None], int]:
    """The order of lines is the true one: a file can mix local times with UTC."""
    times, latest, out_of_order = [], None, 0
    for line in log.lines:
        if at := line.at or latest or log.start:
            at = at if at.tzinfo else at.replace(tzinfo=zone)
            out_of_order += latest is not None and at < latest
            latest = max(at, latest or at)
        times.append(latest)
    return times, out_of_order


def _events(log: ChatLog, cast: ChatCast, times: list[datetime | None]) -> Iterator[EventSpec]:
    """A line's id and hearers derive from the lines up to it, so a longer log adds only what is new."""
    present = dict.fromkeys([*cast.npcs, *islice(cast.players, 1)])
    chain = ""
    for line, at in zip(log.lines, times, strict=True):
        speaker = cast.ids[line.speaker]
        present[speaker] = None
        others = tuple(sorted(who for who in present if who != speaker))
        chain = fingerprint(chain, speaker, line.text, line.at)
        yield EventSpec(
            id=f"chat-{fingerprint(chain, *others)}",
            kind=SPEECH,
            actor=speaker,
            target=others[0] if len(others) == 1 else None,
            witnesses=() if len(others) == 1 else others,
            text=line.text,
            at=at,
        )


def _id_for(name: str, known: KnownPeople) -> str:
    return known.id_of(name) or usable_id(name)
