"""Putting a scenario's cast into a world, with the rules, templates and lore that go with it."""

from collections.abc import Mapping

from pydantic import BaseModel

from townsfolk.actors.model.definition import NpcSpec
from townsfolk.actors.model.rules import merged
from townsfolk.scenarios.loader import ScenarioFile
from townsfolk.scenarios.setup import set_stage, templates_of
from townsfolk.tools.connection import WorldClient
from townsfolk.tools.importers.cast.company import Character, Company
from townsfolk.tools.importers.cast.upload import IdsByFate
from townsfolk.tools.importers.people import ensure_world
from townsfolk.tools.scratch import scratch_town
from townsfolk.world.api.answers import EntityView, PlayerView, TemplateView, WorldView
from townsfolk.world.api.errors import NotFound
from townsfolk.world.api.faults import parse
from townsfolk.world.api.requests import WorldSpec


async def company_of(file: ScenarioFile) -> Company:
    """It is staged apart first, so that a fault is told with its line before anything is sent."""
    async with scratch_town() as town:
        await set_stage(town, file)
    characters = [
        Character(parse(NpcSpec, spec.model_dump(mode="json", exclude_unset=True, exclude={"template"})), npc)
        for npc, spec in file.scenario.cast.npcs.items()
    ]
    notes = ["Its steps are not played. `townsfolk run --keep` does that."] * bool(file.scenario.steps)
    notes += ["Its `examples` are left out. `townsfolk import examples` takes those."] * bool(
        file.scenario.examples
    )
    cast = file.scenario.cast
    others = {who: who for who in (*cast.players, *cast.entities)}
    return Company(characters, dict(file.scenario.lore), notes, others)


async def set_scene(client: WorldClient, file: ScenarioFile, *, replace: bool) -> dict[str, IdsByFate]:
    """All but the NPCs and the lore. A world that exists keeps its seed, start, time zone and language."""
    spec, cast = file.scenario.world, file.scenario.cast
    world, rules = await ensure_world(client, spec), IdsByFate()
    wanted = merged(world.rules, spec.rules or {})
    # What is only added, such as a kind that an NPC needs, overrules nothing.
    only_adds = wanted == merged(spec.rules or {}, world.rules)
    if spec.rules and rules.decide("rules", world.rules, wanted, replace=replace or only_adds):
        await client.call("PUT", body=parse(WorldSpec, {"rules": wanted}), answer=WorldView)
    return {
        "Rules": rules,
        "Templates": await _put_each(client, "templates", templates_of(file), TemplateView, replace),
        "Players": await _put_each(client, "players", cast.players, PlayerView, replace),
        "Entities": await _put_each(client, "entities", cast.entities, EntityView, replace),
    }


async def _put_each(
    client: WorldClient, path: str, specs: Mapping[str, BaseModel], view: type[BaseModel], replace: bool
) -> IdsByFate:
    outcome = IdsByFate()
    for name, spec in specs.items():
        given = spec.model_fields_set - {"generation"}
        try:
            current = (await client.call("GET", path, name, answer=view)).model_dump(include=given)
        except NotFound:
            current = None
        if outcome.decide(name, current, spec.model_dump(include=given), replace=replace):
            await client.call("PUT", path, name, body=spec, answer=view)
    return outcome
