"""Searching one NPC's memory: for a caller, for a brief or for a reply."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from townsfolk.actors.dialogue.rendering.memory_views import hit
from townsfolk.actors.model.messages import Cue
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.views import Hit
from townsfolk.memory.base.records import Records
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.model.memories import LORE, Mode
from townsfolk.memory.model.settings import Stages
from townsfolk.memory.search.question import Question, understand
from townsfolk.memory.search.ranking import SCORE_DIGITS, Match, Meaning, Ranking, reranked
from townsfolk.memory.search.scope import Scope
from townsfolk.world.api.answers import Explanation, Recalled, RecallStageView, StageLeader, StretchView
from townsfolk.world.api.errors import Busy, Fault, Invalid, Unavailable
from townsfolk.world.api.requests import Recall
from townsfolk.world.api.settings import Settings
from townsfolk.world.core.indexes import Searchable, Talk
from townsfolk.world.core.writer import Writer
from townsfolk.world.search.lens import Lens
from townsfolk.world.search.models import Models
from townsfolk.world.search.shared_embedder import Lane
from townsfolk.world.store.world_store import WorldStore

CUES_FOR_A_REPLY = 8
NEAREST_FOR_AN_ANSWER = 12
FOLLOWED_UP = 3
"""The best lines, whose neighbours are weighed with them."""
ALIKE = 6
LATEST = 16
"""Lines of the two that are always weighed, as one of them may correct what was found."""
LOOKUPS_IN_A_SEARCH = 2000
BEST_EXPLAINED = 5
MOST_TRIES = 10
"""At what a change of the world can undo while it is under way."""


@immutable
class StageResult:
    """How things stood after one stage of a search."""

    name: str
    matches: int
    best: list[Match]
    scores: dict[str, float]
    """Of the final hits, by id."""


@immutable
class Found:
    question: Question
    mode: Mode
    matches: list[Match]
    pending: int
    stages: list[StageResult]
    """Empty unless an explanation was asked for."""

    @property
    def cues(self) -> tuple[Cue, ...]:
        return tuple(map(_cue, self.matches))


class Recaller:
    def __init__(self, store: WorldStore, writer: Writer, models: Models, settings: Settings) -> None:
        self._store = store
        self._writer = writer
        self._models = models
        self._settings = settings

    def lens(self, model: str | None = None) -> Lens:
        return Lens(self._store, self._models.embedding(model or self._store.vectors.model))

    def talk(self, player: str | None, text: str) -> Talk:
        return Talk(tuple(dict.fromkeys((player or "", *self._writer.step.roster.players_named(text)))), text)

    async def prepare(self, npc: str, talk: Talk | None, *, embed: bool) -> Searchable:
        """The slow part, outside the step: build the index, and embed the weightiest of what is pending."""
        (index, company), lens = await self._index(npc, talk), self.lens()
        if not embed or not (awaited := index.awaited(self._settings.recall_embeds)):
            return index, company
        vectors = await lens.vectors_for(awaited, Lane.LIVE)
        index, _ = await self._index(npc, talk)
        if lens.is_current:
            index.attach(vectors)
        # After a save file or a switch of models, the rest are not on the backlog yet.
        rest = index.awaited(LOOKUPS_IN_A_SEARCH)
        await self._store.write(lambda connection: lens.cache.put(connection, vectors))
        if rest:
            await self._store.write(lambda connection: lens.cache.enqueue(connection, rest))
            self._writer.new_backlog.fire()
        return await self._index(npc, talk)

    async def cues(self, npc: str, player: str, text: str, meaning: Meaning | None) -> tuple[Cue, ...]:
        """In the step, so that a reply sees all earlier inputs however batched. It waits for no model."""
        index, company = await self._index(npc, self.talk(player, text))
        scope = replace(self.scope(npc, player, None), convincing_only=True, for_reply=True, company=company)
        question = understand(text, index, scope)
        return tuple(map(_cue, islice(Ranking(index, question, meaning, scope).matches(), CUES_FOR_A_REPLY)))

    async def nearest(
        self, npc: str, player: str, text: str, meaning: Meaning | None, lens: Lens | None
    ) -> list[str]:
        """The ids of the player's lines and of the lore that could answer, convincing or not, best first."""
        index, company = await self._index(npc, self.talk(player, text))
        # The world may have switched to another embedder since `lens` found the meaning.
        meaning = meaning if lens and lens.is_current else None
        own = replace(self.scope(npc, player, None), for_reply=True, company=company)
        scope = replace(own, mode="verbatim", stages=own.stages.model_copy(update={"gate": False}))
        thread, is_faded = "/".join(sorted((npc, player))), own.faded(index)

        def best(query: str, meaning: Meaning | None) -> Iterator[Match]:
            for match in Ranking(index, understand(query, index, scope), meaning, scope).matches():
                if match.document.thread == thread or match.document.id.startswith(f"{LORE}:"):
                    yield match

        matches = list(islice(best(text, meaning), NEAREST_FOR_AN_ANSWER))
        leading = [each for each in matches if each.document.is_line][:FOLLOWED_UP]
        # A fact may be stated over two lines: the next one, or one on the same subject.
        beside = (slot for each in leading for slot in index.exchanges.beside(each.slot))
        alike = (each.slot for line in leading[:1] for each in islice(best(line.document.words, None), ALIKE))
        slots = (*(each.slot for each in leading), *beside, *(each.slot for each in matches), *alike)
        latest = index.exchanges.latest(thread, LATEST)
        return [index.documents[slot].id for slot in dict.fromkeys((*slots, *latest)) if not is_faded[slot]]

    async def search(self, npc: str, request: Recall, *, convincing_only: bool = False) -> Found:
        """With `convincing_only` it is for words that the NPC will say to the player."""
        self.check(npc, request.player)
        await self._writer.bring_up_to_date()
        talk = self.talk(request.player, request.query) if convincing_only and request.player else None
        reranker = self._models.reranker
        if (
            request.stages
            and "rerank" in request.stages.model_fields_set
            and request.stages.rerank
            and not reranker
        ):
            raise Invalid(
                [Fault(("stages", "rerank"), "The server has no reranker. Set TOWNSFOLK_RERANKER.")]
            )
        for _ in range(MOST_TRIES):
            lens, scope = self.lens(), self.scope(npc, request.player, request.mode, request.stages)
            index, company = await self._index(npc, talk)
            scope = replace(scope, convincing_only=convincing_only or request.only_matches, company=company)
            question = understand(request.query, index, scope)
            meaning = await meaning_of_question(lens, question) if scope.stages.meaning else None
            index, company = await self.prepare(npc, talk, embed=meaning is not None)
            scope = replace(scope, company=company)
            if lens.is_current:
                break
        else:
            raise Unavailable(
                f"The world's embedder changed during each of {MOST_TRIES} searches. Ask again."
            )
        rules, ranking = scope.keeper.rules.recall, Ranking(index, question, meaning, scope)
        reranker = reranker if scope.stages.rerank and question.topic else None
        wanted = (each for each in ranking.matches() if each.direct or not request.only_matches)
        matches = list(islice(wanted, max(request.k, rules.reranked if reranker else 0)))
        stages = _stages(ranking, matches) if request.explain else []
        if reranker and matches:
            texts = [index.in_context(match.slot, ranking.visible) for match in matches[: rules.reranked]]
            matches = reranked(matches, await reranker.opinions(request.query, texts), rules.rerank_share)
            if stages:
                scores = {match.document.id: match.score for match in matches}
                stages.append(StageResult("rerank", stages[-1].matches, matches[:BEST_EXPLAINED], scores))
        return Found(question, scope.mode, matches[: request.k], index.pending, stages)

    def check(self, npc: str, player: str | None) -> None:
        roster = self._writer.step.roster
        roster.profile(npc)
        if player and (member := roster.member(player)) and member.type != "player":
            raise Invalid([Fault(("player",), f"{member.id!r} is not a player. Give a player's id.")])

    def scope(self, npc: str, player: str | None, mode: Mode | None, asked: Stages | None = None) -> Scope:
        step = self._writer.step
        owner = Npc(step.roster.profile(npc), Records(), step.now, step.roster.cast)
        member, rules = step.roster.member(player) if player else None, owner.rules
        return Scope(
            owner.memory,
            mode or (member.memory_mode if member else None) or rules.memory_mode,
            rules.recall.stages.model_copy(update=asked.model_dump(exclude_unset=True) if asked else {}),
            owner.spec.name,
            player,
            rules.society.share_speech,
        )

    async def _index(self, npc: str, talk: Talk | None) -> Searchable:
        """Without `talk`, the whole one."""
        for _ in range(MOST_TRIES):
            step = self._writer.step
            await step.indexes.build(
                npc, talk.players if talk else None, step.roster, partial(step.unstored_of, npc)
            )
            # An index that was being built while a save was loaded belongs to the old generation.
            if step is self._writer.step and (found := step.indexes.current(step.glance_at(npc), talk)):
                index, _ = found
                awaited = index.awaited(LOOKUPS_IN_A_SEARCH)
                index.attach(self._store.vectors.known(self._store.instant, awaited) | step.harvest.vectors)
                return found
        raise Busy(
            f"The definition of {npc!r} or the world changed each of the {MOST_TRIES} times that its memory "
            "was being indexed. Try again shortly."
        )


async def meaning_of_question(lens: Lens, question: Question) -> Meaning | None:
    if not question.passages:
        return None
    asked = await lens.embedding.as_questions(question.passages)
    vectors = list(asked.values()) or await lens.embedding.embed_queries(question.passages)
    return Meaning(np.stack(vectors), (await lens.embedding.scales()).of(question.topic))


def _cue(match: Match) -> Cue:
    return Cue(match.document.id, match.score, match.direct)


def _stages(ranking: Ranking, hits: list[Match]) -> list[StageResult]:
    return [
        StageResult(
            outcome.stage,
            int(np.count_nonzero(outcome.admitted)),
            list(islice(ranking.matches(outcome.scores, outcome.admitted), BEST_EXPLAINED)),
            {hit.document.id: float(outcome.scores[hit.slot]) for hit in hits},
        )
        for outcome in ranking.outcomes
    ]


def recalled(npc: Npc, found: Found, request: Recall) -> Recalled:
    """The index may be ahead of the store; only what is stored is shown."""
    items = tuple(hits(npc, found.matches, found, request.player))
    explanation = _explanation(npc, found, items, request.player) if request.explain else None
    return Recalled(items=items, pending=found.pending, explain=explanation)


def hits(npc: Npc, matches: Iterable[Match], found: Found, player: str | None) -> Iterator[Hit]:
    for match in matches:
        if (memory := npc.known(match.document.id)) and npc.may_tell(memory.access, player):
            clarity = npc.memory.clarity(memory) if found.mode == "human" else "clear"
            yield hit(npc, memory, match.score, clarity, found.question.topic)


def _explanation(npc: Npc, found: Found, items: tuple[Hit, ...], player: str | None) -> Explanation:
    question, stages, before = found.question, [], dict.fromkeys((item.id for item in items), 0.0)
    for stage in found.stages:
        changes = {item: round(stage.scores[item] - score, SCORE_DIGITS) for item, score in before.items()}
        before = {item: stage.scores[item] for item in before}
        best = (
            StageLeader(id=each.id, event=each.event, text=each.text, score=each.score)
            for each in hits(npc, stage.best, found, player)
        )
        added = {item: change for item, change in changes.items() if change}
        stages.append(RecallStageView(stage=stage.name, matches=stage.matches, best=tuple(best), added=added))
    stretch, iso = question.stretch, npc.calendar.iso
    return Explanation(
        topic=question.topic,
        names=question.names,
        time=StretchView(words=stretch.words.strip(), start=iso(stretch.start), end=iso(stretch.end))
        if stretch
        else None,
        stages=tuple(stages),
    )
