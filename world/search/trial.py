"""Comparing two embedders on a world's own memories, which come with no right answers."""

from collections.abc import Sequence
from itertools import islice
from statistics import fmean

from townsfolk.actors.model.fields import Language
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.rules import Rules
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.search.documents import Document
from townsfolk.memory.search.index import SearchIndex
from townsfolk.memory.search.phrasing import shows
from townsfolk.memory.search.question import understand
from townsfolk.memory.search.ranking import Ranking
from townsfolk.memory.search.scale import LANGUAGES, probes_found
from townsfolk.memory.search.scope import Scope
from townsfolk.world.api.answers import Difference, Fitness, Trial
from townsfolk.world.core.indexes import build_index
from townsfolk.world.core.snapshot import Snapshot, look
from townsfolk.world.search.lens import Lens
from townsfolk.world.search.recall import meaning_of_question
from townsfolk.world.store.world_store import WorldStore

QUERIES_FOR_AN_NPC = 20
HITS_COMPARED = 5
DIFFERENCES_SHOWN = 3
HITS_SHOWN = 2


async def fitness(lens: Lens, rules: Rules) -> dict[Language, Fitness]:
    embedding = lens.embedding
    probes, recall, speech = (
        await embedding.probes(),
        await embedding.scales(),
        (await embedding.likeness()).scales,
    )

    def in_language(language: Language) -> Fitness:
        thresholds = {
            "recall.far_meaning": getattr(recall, language).own(rules.recall.far_meaning),
            "recall.near_meaning": getattr(recall, language).own(rules.recall.near_meaning),
            "recall.convincing": getattr(recall, language).own(rules.recall.convincing),
            "talk.touch_meaning": getattr(speech, language).own(rules.talk.touch_meaning),
        }
        return Fitness(
            probes_found=probes_found(probes.__getitem__, language),
            thresholds={name: round(value, 3) for name, value in thresholds.items()},
        )

    return {language: in_language(language) for language in LANGUAGES}


async def compare(store: WorldStore, old: Lens, new: Lens, npcs: Sequence[str]) -> Trial:
    results = [each for npc in npcs for each in await _compare_one(store, old, new, npc)]
    results.sort(key=lambda result: result[0])
    return Trial(
        npcs=tuple(npcs),
        queries=len(results),
        agreement=round(fmean(share for share, _ in results), 3) if results else None,
        differences=tuple(difference for share, difference in results[:DIFFERENCES_SHOWN] if share < 1),
    )


async def _compare_one(store: WorldStore, old: Lens, new: Lens, npc: str) -> list[tuple[float, Difference]]:
    """The queries are the NPC's own records: first the questions that were put to it."""

    def build(snapshot: Snapshot) -> tuple[Npc, list[SearchIndex]]:
        owner = snapshot.npc(npc)
        return owner, [build_index(owner, snapshot.connection, lens.cache) for lens in (old, new)]

    owner, (old_index, new_index) = await look(store, build)
    scope = Scope(owner.memory, "verbatim", owner.rules.recall.stages)
    texts = {document.meaning for document in new_index.documents if document.meaning}
    results = []
    for query in sorted(texts, key=lambda text: (not shows("asks", text), fingerprint(text)))[
        :QUERIES_FOR_AN_NPC
    ]:
        before, after = await _best(old_index, old, scope, query), await _best(new_index, new, scope, query)
        if before or after:
            shared = {each.id for each in before} & {each.id for each in after}
            words = (tuple(each.words for each in hits[:HITS_SHOWN]) for hits in (before, after))
            difference = Difference(npc=npc, query=query, old=next(words), new=next(words))
            results.append((len(shared) / max(len(before), len(after)), difference))
    return results


async def _best(index: SearchIndex, lens: Lens, scope: Scope, query: str) -> list[Document]:
    question = understand(query, index, scope)
    matches = Ranking(index, question, await meaning_of_question(lens, question), scope).matches()
    return list(
        islice((match.document for match in matches if match.document.meaning != query), HITS_COMPARED)
    )
