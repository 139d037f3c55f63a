"""Looking at a stored world. Looking changes nothing, and wakes nobody."""

import base64
from collections.abc import Callable, Sequence
from functools import partial
from heapq import merge
from itertools import islice
from typing import Annotated, TypeVar

import orjson
from pydantic import Field, TypeAdapter

from townsfolk.actors.dialogue.rendering.memory_views import fact_view, memory_detail, memory_view
from townsfolk.actors.model.blanks import unknown_blanks
from townsfolk.actors.model.definition import TieSpec
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.schedule import place_at
from townsfolk.actors.model.state.tie import Tie
from townsfolk.actors.model.things import Description
from townsfolk.actors.model.views import FactView, MemoryDetail, MemoryView, PromiseView
from townsfolk.actors.relationships.promises import Promise, promise_view
from townsfolk.memory.base.records import EVERYTHING, Query, R, position
from townsfolk.memory.model.facts import Fact
from townsfolk.memory.model.lore import Lore
from townsfolk.memory.model.memories import SUMMARY, Memory
from townsfolk.world.api.answers import (
    EntityView,
    KeyTestView,
    LoreView,
    NpcView,
    Page,
    PlayerView,
    SetAsideView,
    TemplateView,
    WorldView,
)
from townsfolk.world.api.errors import Fault, Invalid, NotFound
from townsfolk.world.api.requests import FactFilter, MemoryFilter, NpcFilter, OrderedPaging, Paging
from townsfolk.world.core.snapshot import Snapshot, look
from townsfolk.world.core.state import Member, SetAside, Template
from townsfolk.world.store.rows import WORLD, Position
from townsfolk.world.store.world_store import WorldStore

V = TypeVar("V")

_Whole = Annotated[int, Field(gt=-(2**63), lt=2**63)]
_POSITION: TypeAdapter[Position] = TypeAdapter(tuple[_Whole, _Whole, str])


def page_of(
    snapshot: Snapshot,
    owner: str,
    kind: type[R],
    paging: Paging,
    view: Callable[[R], V],
    query: Query = EVERYTHING,
    wanted: Callable[[R], bool] | None = None,
    also: Query | None = None,
) -> Page[V]:
    """A cursor is a position rather than a count, so changes between pages skip nothing."""
    newest_first = isinstance(paging, OrderedPaging) and paging.order == "newest"
    archive, after = snapshot.archive_of(owner), position_after(paging)
    runs = (archive.in_order(kind, each, after, newest_first=newest_first) for each in (query, also) if each)
    records = merge(*runs, key=position, reverse=newest_first)
    found = list(islice(filter(wanted, records), paging.limit + 1))
    shown = found[: paging.limit]
    cursor = cursor_at(position(shown[-1])) if len(found) > paging.limit else None
    return Page(items=tuple(map(view, shown)), next=cursor)


async def world_page(
    store: WorldStore, kind: type[R], paging: Paging, view: Callable[[R], V], *tags: str
) -> Page[V]:
    return await look(store, lambda snapshot: page_of(snapshot, WORLD, kind, paging, view, Query(tags=tags)))


def page_from(items: Sequence[V], paging: Paging) -> Page[V]:
    """For a short list that is worked out whole."""
    start = (position_after(paging) or (0,))[0]
    end = start + paging.limit
    return Page(items=tuple(items[start:end]), next=cursor_at((end, 0, "")) if end < len(items) else None)


def cursor_at(place: Position) -> str:
    return base64.urlsafe_b64encode(orjson.dumps(place)).decode().rstrip("=")


def position_after(paging: Paging) -> Position | None:
    try:
        return (
            _POSITION.validate_json(base64.urlsafe_b64decode(paging.after + "==")) if paging.after else None
        )
    except ValueError:
        raise Invalid(
            [Fault(("after",), "This is not a cursor. Pass the `next` of the previous page.")]
        ) from None


def world_view(snapshot: Snapshot) -> WorldView:
    setup, calendar = snapshot.roster.setup, snapshot.roster.calendar
    return WorldView(
        id=snapshot.store.id,
        seed=setup.seed,
        start=calendar.iso(setup.start),
        timezone=setup.timezone,
        language=setup.language,
        rules=setup.rules,
        generation=snapshot.generation,
        now=calendar.iso(snapshot.progress.now),
    )


def npc_view(snapshot: Snapshot, npc_id: str) -> NpcView:
    npc = snapshot.npc(npc_id)
    ties = {tie.to: TieSpec(closeness=tie.closeness, label=tie.label) for tie in npc.records.find(Tie)}
    member = snapshot.roster.known(npc_id, "npc")
    life = {"alive": member.died_at is None, "retired": member.retired}
    strangers = (
        f"The step {step.id!r} names {who!r}, and nobody has that id yet."
        for _, step in npc.spec.intent.steps()
        for who in sorted(step.named)
        if not step.quest and snapshot.roster.member(who) is None
    )
    added = {"ties": ties, "id": npc_id, "warnings": (*unknown_blanks(npc.spec), *strangers)}
    return NpcView.model_validate(dict(npc.spec) | added | life)


def npcs(
    snapshot: Snapshot, paging: Paging, view: Callable[[str], V], only: Callable[[str], bool] = bool
) -> Page[V]:
    """A view of each, by its id."""
    wanted, roster = paging if isinstance(paging, NpcFilter) else NpcFilter(), snapshot.roster
    ids, frequenters = set(wanted.id), set(roster.listed("place", wanted.place) if wanted.place else ())

    def is_there(npc: str) -> bool:
        now = snapshot.progress.now
        return npc in frequenters and place_at(roster.profile(npc).spec, roster.calendar, now) == wanted.place

    def is_wanted(member: Member) -> bool:
        return (
            (not ids or member.id in ids)
            and wanted.faction in (None, member.faction)
            and (wanted.place is None or is_there(member.id))
            and only(member.id)
        )

    return page_of(
        snapshot, WORLD, Member, paging, lambda each: view(each.id), Query(tags=("npc",)), is_wanted
    )


def template_view(template: Template) -> TemplateView:
    return TemplateView.model_construct(
        **dict(template.spec), id=template.id, warnings=unknown_blanks(template.spec)
    )


def player_view(member: Member) -> PlayerView:
    return PlayerView(
        id=member.id,
        name=member.name,
        faction=member.faction,
        place=member.place,
        minor=member.minor,
        memory_mode=member.memory_mode,
    )


def entity_view(member: Member) -> EntityView:
    known = member.description or Description()
    return EntityView(
        id=member.id,
        name=member.name,
        faction=member.faction,
        description=known.text,
        facts=known.facts,
        known_to=known.known_to,
    )


def memories(snapshot: Snapshot, npc_id: str, wanted: MemoryFilter) -> Page[MemoryView]:
    npc = snapshot.npc(npc_id)
    tags = {"all": (), "long_term": ("long_term", SUMMARY)}.get(wanted.tier, (wanted.tier,))

    def is_wanted(memory: Memory) -> bool:
        is_about = wanted.about is None or wanted.about in (memory.account.who, memory.account.whom)
        is_of_sort = wanted.summaries in ("too", "only" if memory.digest else "no")
        return is_about and is_of_sort and memory.importance >= wanted.min_importance

    other = None if wanted.about == npc_id else wanted.about
    query, also = Query(subject=other, tags=tags), Query(target=other, tags=tags) if other else None
    return page_of(snapshot, npc_id, Memory, wanted, partial(memory_view, npc), query, is_wanted, also)


def held(npc: Npc, memory_id: str) -> Memory:
    memory = npc.memory.held(memory_id)
    if memory is None:
        raise NotFound(
            f"{npc.id!r} holds no memory {memory_id!r}. Take a fresh id from /memories or /recall."
        )
    return memory


def memory(snapshot: Snapshot, npc_id: str, memory_id: str) -> MemoryDetail:
    npc = snapshot.npc(npc_id)
    return memory_detail(npc, npc.known(memory_id) or held(npc, memory_id))


def facts(snapshot: Snapshot, npc_id: str, wanted: FactFilter) -> Page[FactView]:
    npc = snapshot.npc(npc_id)
    return page_of(
        snapshot, npc_id, Fact, wanted, lambda each: fact_view(npc, each), Query(subject=wanted.about)
    )


def lore_view(lore: Lore) -> LoreView:
    return LoreView(
        id=lore.id,
        text=lore.text,
        keys=lore.keys,
        faction=lore.faction,
        npc=lore.npc,
        privacy=lore.privacy,
        only_if=tuple(KeyTestView(holds=each.holds, keys=each.keys) for each in lore.only_if),
    )


def promises(snapshot: Snapshot, npc_id: str, paging: Paging) -> Page[PromiseView]:
    npc = snapshot.npc(npc_id)
    return page_of(snapshot, npc_id, Promise, paging, lambda each: promise_view(npc, each))


def set_aside(snapshot: Snapshot) -> list[SetAsideView]:
    iso = snapshot.roster.calendar.iso
    return [
        SetAsideView(npc=each.npc, at=iso(each.at), message=each.message, event=each.event, error=each.error)
        for each in snapshot.records.find(SetAside)
    ]
