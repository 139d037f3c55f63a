"""What goes into each section of a brief. A memory goes to the first section that wants it."""

from collections.abc import Iterable, Sequence

from townsfolk.actors.dialogue.prompts import portrait
from townsfolk.actors.dialogue.prompts.budget import Contents
from townsfolk.actors.dialogue.prompts.facts import fact_items
from townsfolk.actors.dialogue.prompts.given import given_knowledge
from townsfolk.actors.dialogue.prompts.items import Items, as_text
from townsfolk.actors.dialogue.prompts.shape import BriefItem, SectionName
from townsfolk.actors.dialogue.rendering.diary_mentions import of_yesterday
from townsfolk.actors.model.messages import Cue
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import asks_directly, is_question
from townsfolk.actors.model.rules import TimeLabels
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.memory.base.records import Query, position
from townsfolk.memory.base.values import immutable
from townsfolk.memory.lifecycle.tiers import Visit, is_routine
from townsfolk.memory.model.memories import LORE, Line, Memory, Mode


@immutable
class Occasion:
    player: str
    text: str | None
    """A line of the player's that has not been recorded."""
    cues: Sequence[Cue]
    mode: Mode
    time_labels: TimeLabels
    before: str | None = None
    """A line of the NPC's that is yet to be worded. The conversation stops short of it."""


def conversation(npc: Npc, player: str, before: str | None = None) -> list[list[Line]]:
    """The exchanges in working memory, oldest first."""
    visit = npc.records.get(Visit, player)
    held = [
        [npc.records.get(Line, each) for each in exchange] for exchange in (visit.working if visit else ())
    ]
    end = npc.records.get(Line, before) if before else None
    exchanges = (
        [line for line in exchange if line and (not end or position(line) < position(end))]
        for exchange in held
    )
    return list(filter(None, exchanges))


def latest_line(npc: Npc, player: str, before: str | None = None) -> str | None:
    lines = (line for exchange in conversation(npc, player, before) for line in exchange)
    return next(reversed([line.words for line in lines if line.account.who == player]), None)


def gather(npc: Npc, occasion: Occasion) -> Contents:
    player, rules = occasion.player, npc.rules.brief
    name = npc.name_of(player)
    cue = occasion.text or latest_line(npc, player, occasion.before) or ""
    items = Items(npc, player, occasion.mode, occasion.time_labels, cue)
    exchanges = conversation(npc, player, occasion.before)
    cut = max(0, len(exchanges) - rules.last_exchanges + bool(occasion.text))

    if occasion.text:
        items.note_said(player, occasion.text)
    for line in (line for exchange in exchanges for line in exchange):
        items.note_spoken(line.as_memory(npc.id), line.quotes)
    last, earlier = _spoken(npc, exchanges, cut, occasion)
    if occasion.before and not last and (answered := _answered(npc, occasion.before)):
        last = [
            BriefItem(text=as_text(answered.words), memory=answered.id, event=answered.event, role="user")
        ]
    talk = " ".join(item.text for item in last if item.role == "user")

    cued = _cued(npc, items, occasion.cues, cue)
    involved = {party.id for memory in cued for party in memory.account.parties}
    contents: dict[SectionName, list[BriefItem]] = {
        "character": _plain(portrait.character(npc, player, name)),
        "last_exchanges": last,
        "facts": fact_items(npc, player, talk, involved, items, occasion.mode),
        "relationship": _plain(portrait.relationship(npc, player, name)),
        "anchors": items.of(_anchors(npc, player), causes=True),
        "visit": items.of(_this_visit(npc, player)) + [_reported(npc, item, name) for item in earlier],
        "diary": items.of(of_yesterday(npc, player), rules.recalled),
        "recalled": items.of(filter(_is_firsthand, cued), rules.recalled, causes=True),
        "lore": _plain(given_knowledge(npc, player, cue, talk))
        + items.of((each for each in cued if each.account.kind == LORE), rules.recalled),
        "hearsay": items.of(_hearsay(npc, player, cued), rules.recalled),
        "relations": _plain(portrait.relations(npc, talk, involved)),
    }
    return {section: items.without_needless_traces(found) for section, found in contents.items()}


def _plain(texts: Iterable[str]) -> list[BriefItem]:
    return [BriefItem(text=text) for text in dict.fromkeys(map(as_text, texts))]


def _spoken(
    npc: Npc, exchanges: list[list[Line]], cut: int, occasion: Occasion
) -> tuple[list[BriefItem], list[BriefItem]]:
    """The exchanges from `cut` on, and those before. Of one that was repeated whole, the latest stays.

    A single line that comes again, such as "No.", stays, or its question would get another answer.
    """
    spoken = [
        [
            BriefItem(
                text=as_text(line.words),
                memory=line.id,
                event=line.event,
                role="assistant" if line.account.who == npc.id else "user",
            )
            for line in exchange
            if line.account.who in (occasion.player, npc.id) and npc.may_tell(line.access, occasion.player)
        ]
        for exchange in exchanges
    ]
    spoken += [[BriefItem(text=as_text(occasion.text), role="user")]] if occasion.text else []
    latest = {tuple(item.text for item in exchange): place for place, exchange in enumerate(spoken)}
    kept = sorted(latest.values())
    last = [item for place in kept if place >= cut for item in spoken[place]]
    return last, [item for place in kept if place < cut for item in spoken[place]]


def _answered(npc: Npc, reply: str) -> Line | None:
    """For a late reply, whose visit is over."""
    line = npc.records.get(Line, reply)
    return npc.records.get(Line, npc.memory.id_for(line.event)) if line else None


def _reported(npc: Npc, item: BriefItem, player_name: str) -> BriefItem:
    speaker = player_name if item.role == "user" else phrase(npc.language, "first.subject")
    text = phrase(npc.language, "account.said", actor=as_text(speaker), words=item.text)
    return item.model_copy(update={"text": text, "role": None})


def _cued(npc: Npc, items: Items, cues: Sequence[Cue], text: str) -> list[Memory]:
    """The engine's own replies only repeat what is known, perhaps with details that have since blurred."""
    cued, is_best = [], True
    for cue in cues:
        line, memory = npc.records.get(Line, cue.id), npc.known(cue.id)
        if memory is None or (line and line.voiced) or not items.may_hear(memory):
            continue
        is_news = not (line and (items.has(line.id) or is_question(line.words) or line.words == text))
        if is_best and is_news:
            items.asked = memory.id if asks_directly(text, memory.gist) else None
            is_best = False
        cued.append(memory)
    return cued


def _anchors(npc: Npc, player: str) -> list[Memory]:
    held = npc.records.find(Memory, Query(subject=player, tags=("session", "recent", "long_term")))
    promised = [memory for memory in held if memory.status == "open"]
    heavy = (each for each in npc.memory.anchors(player) if each.locked or not is_routine(npc.memory, each))
    return [*promised, *filter(_is_firsthand, heavy)]


def _this_visit(npc: Npc, player: str) -> list[Memory]:
    """Its deeds, and the summaries of its older talk."""
    return [
        each
        for each in npc.records.find(Memory, Query(subject=player, tags=("session",)))
        if not each.has_line
    ]


def _hearsay(npc: Npc, player: str, cued: list[Memory]) -> list[Memory]:
    return [each for each in (*cued, *npc.memory.anchors(player)) if each.source.how == "heard"]


def _is_firsthand(memory: Memory) -> bool:
    return memory.source.how in ("lived", "witnessed")
