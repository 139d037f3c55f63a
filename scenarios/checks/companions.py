"""Expectations of a companion."""

from collections.abc import Iterable
from html import unescape

from townsfolk.actors.model.conditions import Range
from townsfolk.scenarios.checks.finding import EXAMPLES_SHOWN, Finding, every_page, listed
from townsfolk.scenarios.format import expectations as expected
from townsfolk.world import World
from townsfolk.world.api.companion_models import DiaryFilter
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.requests import LARGEST_BATCH
from townsfolk.world.cast.definitions import no_such


async def check_allowance(world: World, wanted: expected.ExpectedAllowance) -> Finding:
    left = (await world.companions.allowance(wanted.npc, wanted.player)).left
    actual = f"{wanted.player} is no minor, and has no limit" if left is None else f"{left} are left"
    held = left is not None and wanted.left.holds(left)
    return Finding(held, f"{wanted.player} has {wanted.left} messages from {wanted.npc} left", actual)


async def check_belief(world: World, wanted: expected.ExpectedBelief) -> Finding:
    beliefs = {each.id: each for each in await world.companions.beliefs(wanted.npc, wanted.player)}
    if (belief := beliefs.get(wanted.belief)) is None:
        raise Invalid(no_such("belief", wanted.belief, beliefs))
    return Finding(
        wanted.value.holds(belief.value),
        f"{wanted.npc}'s belief {wanted.belief!r} about {wanted.player} is {wanted.value}",
        f"it is {belief.value:g}",
        tuple(reason.text for reason in belief.reasons[-EXAMPLES_SHOWN:]) or ("No evidence has moved it",),
    )


async def check_arc(world: World, wanted: expected.ExpectedArc) -> Finding:
    arcs = {each.id: each for each in await world.companions.arcs(wanted.npc, wanted.player)}
    if (arc := arcs.get(wanted.arc)) is None:
        raise Invalid(no_such("arc", wanted.arc, arcs))
    return Finding(
        wanted.stage in (None, arc.stage) and wanted.pending in (None, bool(arc.pending)),
        f"an arc with {listed(wanted.model_dump(exclude_none=True))}",
        listed({"stage": arc.stage, "pending": arc.pending}),
        (
            *(each.reason.text for each in arc.path[-EXAMPLES_SHOWN:]),
            f"Open to this player: {', '.join(arc.stages)}",
        ),
    )


async def check_diary(world: World, wanted: expected.ExpectedDiary) -> Finding:
    day = wanted.date.date().isoformat() if wanted.date else None
    written = await every_page(
        lambda after: world.companions.diary(
            wanted.npc, DiaryFilter(player=wanted.player, limit=LARGEST_BATCH, after=after)
        )
    )
    entries = [entry for entry in written if day in (None, entry.date)]
    counts = {
        "entries": len(entries),
        "used": sum(entry.used or 0 for entry in entries),
        "total": sum(entry.total or 0 for entry in entries),
    }
    # An entry that is not there lacks everything, so that would hold by accident.
    is_there = bool(entries) or wanted.entries is not None
    held = is_there and wanted.fits("\n".join(entry.text for entry in entries))
    shown = tuple(f"{entry.date}: {' '.join(entry.text.split())}" for entry in entries[-EXAMPLES_SHOWN:])
    return Finding(
        held and _all_hold((getattr(wanted, name), count) for name, count in counts.items()),
        f"a diary with {listed(wanted.model_dump(exclude_none=True) | ({'date': day} if day else {}))}",
        listed(dict(counts)),
        shown
        or ("An entry is written at the midnight after a day with contact, if `companion.diary` is on",),
    )


async def check_keepsake(world: World, wanted: expected.ExpectedKeepsake) -> Finding:
    companions, pair = world.companions, (wanted.npc, wanted.player)
    keepsake = await companions.keepsake(*pair)
    page = unescape((await companions.keepsake_page(*pair)).partition("<body>")[2])
    is_worded = wanted.fits(page + await companions.keepsake_transcript(*pair))
    return Finding(
        is_worded and _all_hold([(wanted.days_together, keepsake.days_together)]),
        f"a keepsake with {listed(wanted.model_dump(exclude_none=True))}",
        f"days_together {keepsake.days_together}" + ", and other words" * (not is_worded),
        tuple(each.text for each in keepsake.memories[-EXAMPLES_SHOWN:]),
    )


async def check_story(world: World, wanted: expected.ExpectedStory) -> Finding:
    story = await world.companions.story(wanted.npc, wanted.story)
    paragraphs = [paragraph for scene in story.scenes for paragraph in scene.paragraphs]
    texts = [
        *(each.text for each in paragraphs),
        *(each.text for scene in story.scenes for each in scene.choices),
    ]
    recalled = [each for each in paragraphs if each.event]
    return Finding(
        wanted.fits("\n".join((*texts, *(scene.title for scene in story.scenes))))
        and wanted.recalls in (None, *(each.event for each in recalled))
        and _all_hold([(wanted.chapters, story.total)]),
        f"a story with {listed(wanted.model_dump(exclude_none=True))}",
        listed({"chapters": story.total, "recalled": [each.event for each in recalled]}),
        tuple(each.text for each in recalled[:EXAMPLES_SHOWN]),
    )


def _all_hold(amounts: Iterable[tuple[Range | None, int]]) -> bool:
    return all(wanted is None or wanted.holds(found) for wanted, found in amounts)
