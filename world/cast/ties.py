"""Giving NPCs ties without touching the rest of their definitions."""

from collections import defaultdict

from townsfolk.actors.model.definition import MOST_TIES, TieSpec
from townsfolk.actors.model.messages import AddTies
from townsfolk.actors.model.state.tie import Tie
from townsfolk.world.api.answers import TieCounts
from townsfolk.world.api.errors import Fault, Invalid
from townsfolk.world.api.requests import TieBatch
from townsfolk.world.core.roster import MOST_SUGGESTIONS, Roster
from townsfolk.world.core.step import Step


async def put_ties(step: Step, batch: TieBatch) -> TieCounts:
    wanted = _by_holder(step.roster, batch)
    added = changed = 0
    for npc, ties in wanted.items():
        held = {tie.to: tie for tie in (await step.look_at(npc)).records.every(Tie)}
        if len({*held, *ties, *step.roster.profile(npc).spec.ties}) > MOST_TIES:
            raise Invalid(f"{npc!r} would have over {MOST_TIES:,} ties, which is the limit. Leave some out.")
        added += len(ties.keys() - held.keys())
        changed += batch.replace * sum(
            held[to] != Tie(to, tie.closeness, tie.label) for to, tie in ties.items() if to in held
        )
    for npc, ties in wanted.items():
        # In the definition too, so that they stay when a save is loaded under today's definitions.
        spec = step.roster.profile(npc).spec
        defined = spec.ties | ties if batch.replace else ties | spec.ties
        step.roster.define(npc, spec.model_copy(update={"ties": defined}))
        await step.post(npc, AddTies(ties, batch.replace))
        if batch.replace and (cut := [to for to, tie in ties.items() if not tie.closeness]):
            step.timers.call_off_tellings(npc, to=cut)
    step.journal("ties", batch)
    return TieCounts(added=added, changed=changed, kept=len(batch.ties) - added - changed)


def _by_holder(roster: Roster, batch: TieBatch) -> dict[str, dict[str, TieSpec]]:
    wanted: dict[str, dict[str, TieSpec]] = defaultdict(dict)
    faults: list[Fault] = []
    for position, tie in enumerate(batch.ties):
        if (holder := roster.member(tie.npc)) is None or holder.type != "npc":
            near = roster.near(tie.npc, "npc") if len(faults) < MOST_SUGGESTIONS else ""
            message = f"There is no NPC {tie.npc!r}.{near or ' Define it first.'}"
            faults.append(Fault(("ties", position, "npc"), message))
        elif tie.to == tie.npc:
            faults.append(Fault(("ties", position, "to"), "An NPC cannot have a tie to itself. Remove it."))
        elif tie.to in wanted[tie.npc]:
            faults.append(Fault(("ties", position, "to"), "This tie is in the batch twice. Remove one."))
        wanted[tie.npc][tie.to] = TieSpec(closeness=tie.closeness, label=tie.label)
    if faults:
        raise Invalid(faults)
    return wanted
