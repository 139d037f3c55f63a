"""Running a recall suite through the engine, as it is and with stages switched off."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from townsfolk.memory.base.units import Model
from townsfolk.memory.model.memories import SPEECH, Mode
from townsfolk.memory.model.settings import Stages
from townsfolk.tools.evaluation.suite import History, SuiteQuestion
from townsfolk.world import Town, World
from townsfolk.world.api.errors import Conflict, Invalid
from townsfolk.world.api.faults import parse
from townsfolk.world.api.requests import Advance, EventBatch, EventSpec, PlayerSpec, PutNpc, Recall, WorldSpec

NPC = "npc"
UNNAMED_NPC = "Listener"
HITS = 10
FEW_HITS = 5
LINES_IN_A_REQUEST = 100
FULL = "all stages"
HUMAN = "human mode"

Progress = Callable[[int], None]


class Figures(Model):
    queries: int
    recall_at_5: float
    recall_at_10: float
    precision_at_5: float
    mrr: float


class Miss(Model):
    history: str
    query: str
    missed: tuple[str, ...]


class SuiteReport(Model):
    suite: str
    labelled_by: tuple[str, ...]
    methods: dict[str, Figures]
    kinds: dict[str, Figures]
    """With all stages, by the kind of question."""
    never_happened: int
    quiet: int
    """How many of those brought up nothing in human mode."""
    quiet_without_gate: int
    misses: tuple[Miss, ...]


@dataclass(frozen=True, slots=True)
class Method:
    stages: Stages | None = None
    mode: Mode = "verbatim"


@dataclass(frozen=True, slots=True)
class _Answer:
    history: str
    question: SuiteQuestion
    events: tuple[str | None, ...]


def methods(*, reranker: bool, compare: bool) -> dict[str, Method]:
    names = [name for name in Stages.model_fields if reranker or name != "rerank"]
    found = {FULL: Method(), HUMAN: Method(mode="human")}
    for label, alone in (("words alone", "words"), ("vectors alone", "meaning")) * compare:
        found[label] = Method(Stages(**{name: name == alone for name in Stages.model_fields}))
    for name in names * compare:
        is_on = Stages.model_fields[name].default
        found[f"{'without' if is_on else 'with'} {name}"] = Method(Stages(**{name: not is_on}))
    return found


async def evaluate(
    town: Town, name: str, histories: Sequence[History], ways: dict[str, Method], advance: Progress
) -> SuiteReport:
    """Progress counts lines and questions."""
    answers: dict[str, list[_Answer]] = {way: [] for way in ways}
    never_happened = quiet = quiet_without_gate = 0
    for history in histories:
        try:
            world = await live(town, history, advance)
        except (Invalid, Conflict) as refusal:
            raise Invalid(f"{name}, history {history.id}: {refusal}") from None
        for question in history.questions:
            if question.evidence:
                for way, method in ways.items():
                    answers[way].append(
                        _Answer(history.id, question, await _ask(world, question.text, method))
                    )
            else:
                never_happened += 1
                quiet += not await _ask(world, question.text, Method(mode="human"))
                quiet_without_gate += not await _ask(
                    world, question.text, Method(Stages(gate=False), "human")
                )
            advance(1)
    kinds: dict[str, list[_Answer]] = {}
    for answer in answers[FULL]:
        kinds.setdefault(_kind_of(answer.question), []).append(answer)
    return SuiteReport(
        suite=name,
        labelled_by=tuple(sorted({history.labelled_by for history in histories if history.labelled_by})),
        methods={way: _figures(found) for way, found in answers.items() if found},
        kinds={kind: _figures(found) for kind, found in sorted(kinds.items())},
        never_happened=never_happened,
        quiet=quiet,
        quiet_without_gate=quiet_without_gate,
        misses=tuple(
            Miss(history=answer.history, query=answer.question.text, missed=missed)
            for answer in answers[FULL]
            if (missed := tuple(each for each in answer.question.evidence if each not in answer.events))
        ),
    )


async def live(town: Town, history: History, advance: Progress) -> World:
    """A new world in which the history has happened, and no vector is pending."""
    speakers = list(dict.fromkeys(line.speaker for line in history.lines if line.speaker))
    npc = history.npc or (speakers[1] if len(speakers) > 1 else UNNAMED_NPC)
    others = dict.fromkeys(
        name for line in history.lines for name in (line.speaker, line.target) if name and name != npc
    )
    ids = {npc: NPC} | {name: f"player-{number}" for number, name in enumerate(others, 1)}

    world_id = f"history-{len(town.world_ids)}"
    await town.put_world(
        world_id, WorldSpec(seed=0, start=history.lines[0].at, language=history.language, rules=history.rules)
    )
    world = town.world(world_id)
    await world.cast.put_npc(NPC, PutNpc(name=npc))
    for name in others:
        await world.cast.put_player(ids[name], PlayerSpec(name=name))
    events = list(_events(history, ids))
    for start in range(0, len(events), LINES_IN_A_REQUEST):
        batch = tuple(events[start : start + LINES_IN_A_REQUEST])
        try:
            await world.send(EventBatch(events=batch))
        except Invalid as refusal:
            fault = refusal.faults[0]
            raise Invalid(f"line {batch[int(fault.location[1])].id}: {fault.message}") from None
        advance(len(batch))
    if history.now:
        await world.advance(Advance(to=history.now))
    while (await world.minds.recall(NPC, Recall(query="anything", all=True))).pending:
        pass
    return world


def _events(history: History, ids: dict[str, str]) -> Iterator[EventSpec]:
    partner = next((who for who in ids.values() if who != NPC), None)
    for line in history.lines:
        actor, target = ids.get(line.speaker or ""), ids.get(line.target or "")
        if line.kind == SPEECH and target is None:
            partner = partner if actor == NPC else actor
            target = partner if actor == NPC else NPC
        details = line.model_dump(include={"id", "at", "kind", "text", "place", "object", "cause"})
        witnesses = () if NPC in (actor, target) else (NPC,)
        yield parse(EventSpec, details | {"actor": actor, "target": target, "witnesses": witnesses})


async def _ask(world: World, query: str, method: Method) -> tuple[str | None, ...]:
    request = Recall(query=query, k=HITS, all=True, mode=method.mode, stages=method.stages)
    return tuple(hit.event for hit in (await world.minds.recall(NPC, request)).items)


def _kind_of(question: SuiteQuestion) -> str:
    return question.kind or ("one line" if len(set(question.evidence)) == 1 else "several lines")


def _figures(answers: Sequence[_Answer]) -> Figures:
    def found(answer: _Answer, hits: int) -> int:
        return len(set(answer.question.evidence).intersection(answer.events[:hits]))

    def recall(hits: int) -> float:
        return round(fmean(found(each, hits) / len(set(each.question.evidence)) for each in answers), 4)

    def reciprocal_rank(answer: _Answer) -> float:
        return next(
            (1 / rank for rank, event in enumerate(answer.events, 1) if event in answer.question.evidence),
            0.0,
        )

    return Figures(
        queries=len(answers),
        recall_at_5=recall(FEW_HITS),
        recall_at_10=recall(HITS),
        precision_at_5=round(fmean(found(each, FEW_HITS) / FEW_HITS for each in answers), 4),
        mrr=round(fmean(map(reciprocal_rank, answers)), 4),
    )
