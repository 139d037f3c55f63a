"""Side stories as records of the world's. No NPC is sent anything, so none is changed by one."""

from townsfolk.actors.companions.side_story import fitted
from townsfolk.actors.model.feed import StoryOutput
from townsfolk.memory.base.records import Query, Records
from townsfolk.memory.base.values import replace
from townsfolk.world.api.answers import Page
from townsfolk.world.api.companion_models import (
    StoryFilter,
    StorySpec,
    StorySummary,
    StoryView,
    WrittenChapter,
)
from townsfolk.world.api.errors import Conflict, Fault, Invalid, NotFound
from townsfolk.world.api.requests import Write
from townsfolk.world.cast.definitions import no_such
from townsfolk.world.core.lookups import page_of
from townsfolk.world.core.roster import Roster
from townsfolk.world.core.snapshot import Snapshot
from townsfolk.world.core.state import WRITING, SideStory
from townsfolk.world.core.step import Step
from townsfolk.world.store.rows import WORLD

MOST_UNFINISHED = 100


def story_in(records: Records, npc: str, story: str) -> SideStory:
    if (found := records.get(SideStory, SideStory.key_for(npc, story))) is None:
        raise NotFound(f"{npc!r} has no story {story!r}. Take an id from its /stories.")
    return found


async def start(step: Step, npc: str, spec: StorySpec) -> StorySummary:
    """Which chapters and choices it has is settled now, so a later change to the outline leaves it whole."""
    owner = await step.look_at(npc)
    if earlier := step.records.get(SideStory, SideStory.key_for(npc, spec.id)):
        if (earlier.outline, earlier.player) != (spec.outline, spec.player):
            raise Conflict(
                [Fault(("id",), "A story of another outline or player has this id. Give a new one.")]
            )
        return summary_of(step.roster, earlier)
    outlines = owner.spec.companion.stories
    if spec.outline not in outlines:
        raise Invalid([Fault(("outline",), no_such("outline", spec.outline, outlines))])
    outline = outlines[spec.outline]
    title, chapters = fitted(owner, step.roster.known(spec.player, "player").id, outline)
    if not chapters:
        cause = "Check their conditions" + ", and that no title is romantic" * owner.is_minor(spec.player)
        raise Conflict([Fault(("outline",), f"No chapter of it is open to this player. {cause}.")])
    if len(step.records.find(SideStory, Query(tags=(WRITING,)))) >= MOST_UNFINISHED:
        raise Conflict(
            f"{MOST_UNFINISHED} stories are being written, which is the limit. Try again when one is ready."
        )
    story = SideStory(
        npc,
        spec.id,
        spec.outline,
        spec.player,
        title,
        step.now,
        step.inputs,
        chapters,
        owner.is_minor(spec.player),
    )
    step.records.put(story)
    step.journal("story", spec, path=(npc,))
    return summary_of(step.roster, story)


async def add_chapter(step: Step, npc: str, story_id: str, player: str, written: WrittenChapter) -> None:
    story = step.records.get(SideStory, SideStory.key_for(npc, story_id))
    if story is None or (story.player, story.done) != (player, written.number):
        return
    story = replace(story, done=story.done + 1, scenes=(*story.scenes, *written.scenes), plan=written.plan)
    step.records.put(story)
    # The player is in the path so that an erasure finds the entry.
    step.journal("chapter", written, path=(npc, story_id, player))
    if story.is_ready:
        await step.drain()
        step.announce(StoryOutput(at=step.roster.calendar.iso(step.now), npc=npc, id=story.id, player=player))


async def drop(step: Step, npc: str, story: str) -> None:
    step.records.drop(story_in(step.records, npc, story))
    step.journal("drop_story", Write(), path=(npc, story))


def summary_of(roster: Roster, story: SideStory) -> StorySummary:
    return StorySummary(
        id=story.id,
        outline=story.outline,
        player=story.player,
        title=story.title,
        at=roster.calendar.iso(story.at),
        status="ready" if story.is_ready else "writing",
        done=story.done,
        total=len(story.chapters),
    )


def view(snapshot: Snapshot, npc: str, story_id: str) -> StoryView:
    story = story_in(snapshot.records, snapshot.roster.profile(npc).id, story_id)
    if _is_withheld(snapshot.roster, story):
        raise Conflict(
            "This was written before the player was marked as a minor. Delete it, and ask for a new one."
        )
    return whole(snapshot.roster, story)


def whole(roster: Roster, story: SideStory) -> StoryView:
    is_shown = story.is_ready and not _is_withheld(roster, story)
    return StoryView(**dict(summary_of(roster, story)), scenes=story.scenes if is_shown else ())


def listed(snapshot: Snapshot, npc: str, wanted: StoryFilter) -> Page[StorySummary]:
    roster = snapshot.roster
    roster.profile(npc)
    query = Query(subject=wanted.player)
    return page_of(
        snapshot,
        WORLD,
        SideStory,
        wanted,
        lambda each: summary_of(roster, each),
        query,
        lambda each: each.npc == npc,
    )


def _is_withheld(roster: Roster, story: SideStory) -> bool:
    return roster.is_minor(story.player) and not story.for_a_minor
