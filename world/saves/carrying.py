"""Loading a save under today's definitions: what was written stays, and only what was lived goes back."""

from collections.abc import Mapping

from townsfolk.actors.model.definition import TieSpec
from townsfolk.actors.model.messages import AddTies, DropTie
from townsfolk.actors.model.state.rapport import idiom_for
from townsfolk.actors.model.state.tie import Tie
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.lore import Lore
from townsfolk.world.api.companion_models import Beginning
from townsfolk.world.api.errors import Conflict
from townsfolk.world.api.faults import parse
from townsfolk.world.cast.definitions import define
from townsfolk.world.cast.removal import remove
from townsfolk.world.cast.setup import change_setup
from townsfolk.world.companions.sketches import begin
from townsfolk.world.core.givens import change_examples, put_given
from townsfolk.world.core.state import DESCRIBED, Definition, Departed, Input, Member, Template, event_input
from townsfolk.world.core.step import Step
from townsfolk.world.events.redoing import redo_event


async def carry_over(today: Step, past: Step) -> None:
    specs = {definition.id: definition.spec for definition in today.records.find(Definition)}
    for npc in specs:
        if (member := past.roster.member(npc)) and member.type != "npc":
            raise Conflict(
                f"{npc!r} is an NPC today, but a {member.type} in the save. Load it without keep_definitions."
            )
    rules = today.roster.setup.rules
    saved_kinds, kinds = past.roster.setup.rules.get("kinds"), rules.get("kinds", {})
    if isinstance(saved_kinds, dict) and isinstance(kinds, dict):
        # The save's memories may be of kinds that the world no longer has.
        gone = {name: kind for name, kind in saved_kinds.items() if name not in today.roster.rules.kinds}
        rules = rules | {"kinds": gone | kinds} if gone else rules
    await change_setup(past, replace(past.roster.setup, rules=rules, language=today.roster.setup.language))
    await put_given(past, today.records.find(Lore), drop=past.records.find(Lore))
    change_examples(past, today.roster.examples, drop=past.roster.examples)
    for template in today.records.find(Template):
        past.records.put(template)
    for deleted in (each.party.id for each in today.records.find(Departed)):
        if deleted not in specs and past.records.get(Definition, deleted):
            await remove(past, deleted)
    saved = {definition.id: definition.spec.ties for definition in past.records.find(Definition)}
    await define(past, specs)
    for npc in sorted(saved.keys() & specs.keys()):
        await _carry_ties(today, past, npc, saved[npc])
    for thing in today.records.find(Member, Query(subject=DESCRIBED)):
        if (past.roster.member(thing.id) or thing).type == thing.type:
            await past.put_member(thing)
    for entry in today.records.find(Input, Query(tags=("begin",))):
        await _sketch_again(today, past, entry)


async def _carry_ties(today: Step, past: Step, npc: str, saved: Mapping[str, TieSpec]) -> None:
    """A definition only adds ties. Those that were set or removed since must be so in the past too."""
    defined = today.roster.profile(npc).spec.ties
    for to in (to for to, tie in saved.items() if defined.get(to) != tie):
        if (tie := (await today.look_at(npc)).records.get(Tie, to)) is None:
            await past.post(npc, DropTie(to))
        else:
            await past.post(
                npc, AddTies({to: TieSpec(closeness=tie.closeness, label=tie.label)}, replace=True)
            )


async def _sketch_again(today: Step, past: Step, entry: Input) -> None:
    """A sketch's line and chat are all there is to the character, though it holds them as memories."""
    (npc, player), beginning = entry.path, parse(Beginning, entry.request)
    remembering = today.roster.member(player)
    if not (remembering and today.roster.is_living_npc(npc) and past.roster.is_living_npc(npc)):
        return
    if idiom_for(await past.look_at(npc), player) or not idiom_for(await today.look_at(npc), player):
        return
    if past.roster.member(player) is None:
        await past.put_member(remembering)
    for event in beginning.events:
        if (said := event_input(today.records, event)) and not event_input(past.records, event):
            await redo_event(past, replace(said, overtook=0))
    await past.settle()
    await begin(past, npc, player, beginning)
