"""Deriving an NPC's memories of speech afresh from its transcript: on request only, and after a preview."""

from townsfolk.actors.dialogue.rendering.memory_views import memory_view
from townsfolk.actors.dialogue.understanding.reader import completed
from townsfolk.actors.model.messages import Event, Rederive, Reread
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.perception.habits import with_repeats
from townsfolk.actors.runtime.corrections import judge_afresh
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Line
from townsfolk.world.api.answers import Rederived
from townsfolk.world.api.errors import Conflict, Fault
from townsfolk.world.api.requests import Rederivation
from townsfolk.world.core.snapshot import Snapshot, look
from townsfolk.world.core.state import event_as_sent
from townsfolk.world.core.step import Step
from townsfolk.world.core.writer import Writer
from townsfolk.world.search.lens import Lens
from townsfolk.world.speech.reading import Utterance, WorldReader, subjects_of


async def rederive(
    writer: Writer, reader: WorldReader, lens: Lens, npc: str, request: Rederivation
) -> Rederived:
    writer.check_generation(request.generation)
    store, generation, profile = writer.step.store, writer.step.generation, writer.step.roster.profile(npc)
    transcript = await look(store, lambda snapshot: _transcript(snapshot, npc))
    unread, concerns = [line for line in transcript if line.reading is None], subjects_of(profile)
    read = await reader.read(
        lens, writer.step.roster.examples, [Utterance(each.gist, concerns) for each in unread]
    )
    readings = dict(zip((each.id for each in unread), read.readings, strict=True))
    lines = tuple(replace(line, reading=line.reading or readings[line.id]) for line in transcript)
    preview, changing = await look(store, lambda snapshot: _preview(snapshot.npc(npc), lines))
    if request.token is None:
        return preview
    if request.token != preview.token:
        raise Conflict(
            [Fault(("token",), "The result is no longer what that preview showed. Preview it again.")]
        )

    async def apply(step: Step) -> Rederived:
        await step.instruct(npc, Rederive(changing))
        step.journal("rederive", request, path=(npc,), lines=changing)
        return preview.model_copy(update={"applied": True})

    return await writer.submit(apply, generation)


def _transcript(snapshot: Snapshot, npc: str) -> list[Event]:
    """A line keeps the intensity and the reading that the game gave it. The others are yet to be read."""
    lines = []
    for line in snapshot.npc(npc).records.find(Line):
        if not line.voiced:
            event = Event.of(line.as_memory(npc), None)
            if spec := event_as_sent(snapshot.records, line.event):
                given = completed(spec.reading, line.words) if spec.reading and not line.corrected else None
                event = replace(event, intensity=spec.intensity, cause=spec.cause, reading=given)
            lines.append(event)
    return lines


def _preview(npc: Npc, lines: tuple[Event, ...]) -> tuple[Rederived, tuple[Reread, ...]]:
    """Also gives the only lines that applying it needs."""
    judged = judge_afresh(npc, with_repeats(npc, lines))
    moved = [each for each in judged if each.changes_tier]
    needed = tuple(
        each.line
        for each in judged
        if each.changes_tier or (each.line.event.reading and each.line.event.reading.facts)
    )
    preview = Rederived(
        applied=False,
        token="t-"
        + fingerprint(npc.id, *((each.memory.id, each.was_kept, each.memory.gist) for each in moved)),
        lines=len(lines),
        added=tuple(memory_view(npc, each.memory) for each in moved if not each.was_kept),
        removed=tuple(memory_view(npc, each.memory) for each in moved if each.was_kept),
    )
    return preview, needed
