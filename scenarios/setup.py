"""Making a scenario's world, with its cast and lore, before anything has happened."""

from datetime import datetime

from townsfolk.scenarios.loader import ScenarioFile
from townsfolk.world import Town, World
from townsfolk.world.api.errors import Fault, Invalid, suggestion
from townsfolk.world.api.requests import ExampleBatch, NamedNpc, NpcBatch, PutNpc
from townsfolk.world.cast.steps import located_steps

DEFAULT_START = datetime(2026, 1, 5, 8)
"""A Monday morning. The real time would make each run differ."""


async def set_stage(town: Town, file: ScenarioFile, seed: int | None = None) -> World:
    scenario, locating = file.scenario, file.sources.locating
    spec = scenario.world.model_copy(update={"start": scenario.world.start or DEFAULT_START})
    if seed is not None:
        spec = spec.model_copy(update={"seed": seed})
    with locating(("world",)):
        world = town.world((await town.put_world(f"scenario-{len(town.world_ids) + 1}", spec)).id)
    for template, definition in templates_of(file).items():
        with locating(("cast", "templates", template)):
            await world.cast.put_template(template, definition)
    cast = scenario.cast
    everyone = {*cast.npcs, *cast.players, *cast.entities}
    for npc in npcs_of(file):
        with locating(("cast", "npcs", npc.id), skip=2):
            await world.cast.put_npcs(NpcBatch(npcs=(npc,)))
            if unknown := next((who for who in npc.ties if who not in everyone), None):
                message = f"The cast has nobody with this id.{suggestion(unknown, everyone)}"
                raise Invalid([Fault(("npcs", 0, "ties", unknown), message)])
            for at, step in located_steps(npc, ("npcs", 0)):
                # A quest may be for any wolf, or for someone whom the game has yet to introduce.
                if not step.quest and (unknown := min(step.named - everyone, default=None)):
                    message = f"The cast has nobody with the id {unknown!r}."
                    raise Invalid([Fault(at, message + suggestion(unknown, everyone))])
    for player, given in cast.players.items():
        with locating(("cast", "players", player)):
            await world.cast.put_player(player, given)
    for entity, described in cast.entities.items():
        with locating(("cast", "entities", entity)):
            await world.cast.put_entity(entity, described)
    for lore, piece in scenario.lore.items():
        with locating(("lore", lore)):
            await world.minds.put_lore(lore, piece)
    with locating(()):
        await world.speech.put_examples(ExampleBatch(examples=scenario.examples))
    return world


def npcs_of(file: ScenarioFile) -> list[NamedNpc]:
    return [NamedNpc(**dict(spec.definition()), id=npc) for npc, spec in file.scenario.cast.npcs.items()]


def templates_of(file: ScenarioFile) -> dict[str, PutNpc]:
    """One without a name is called by its id."""
    return {
        template: PutNpc.model_validate(dict(spec) | {"name": spec.name or template})
        for template, spec in file.scenario.cast.templates.items()
    }
