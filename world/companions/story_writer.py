"""The worker that writes side stories, a chapter at a time and each story in its turn."""

from functools import partial

from townsfolk.actors.companions.prose_prompt import TEMPERATURE, Rewriting, rewriting
from townsfolk.actors.companions.side_story import Storyteller
from townsfolk.actors.model.companion_views import Paragraph, Recollection, Scene
from townsfolk.actors.safety.care import may_use_model
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.values import replace
from townsfolk.world.api.companion_models import WrittenChapter
from townsfolk.world.api.errors import NotFound
from townsfolk.world.api.requests import Recall
from townsfolk.world.companions.stories import add_chapter
from townsfolk.world.core.snapshot import Snapshot, detached, look
from townsfolk.world.core.state import WRITING, SideStory
from townsfolk.world.core.writer import Writer
from townsfolk.world.llm.language_model import LanguageModel
from townsfolk.world.search.recall import Recaller
from townsfolk.world.store.world_store import WorldStore

MATCHES_CONSIDERED = 12


class StoryWriting:
    def __init__(
        self, store: WorldStore, writer: Writer, recaller: Recaller, model: LanguageModel | None
    ) -> None:
        self._store = store
        self._writer = writer
        self._recaller = recaller
        self._model = model

    async def run(self) -> None:
        while True:
            more = self._writer.new_jobs.next
            generation, unfinished = await look(self._store, _unfinished)
            for story in unfinished:
                try:
                    written = await self._next_chapter(story)
                except NotFound:
                    # The NPC has been deleted, or a save from before it loaded.
                    continue
                work = partial(
                    add_chapter, npc=story.npc, story_id=story.id, player=story.player, written=written
                )
                await self._writer.submit_result(work, generation)
            await more.wait()

    async def _next_chapter(self, story: SideStory) -> WrittenChapter:
        plan = story.plan or await self._plan(story)

        def draft(snapshot: Snapshot) -> tuple[list[Scene], list[Rewriting]]:
            npc, number = snapshot.npc(story.npc), story.done
            teller = Storyteller(npc, story.player, story.id)
            scenes = list(teller.chapter(story.chapters[number], number, plan[number]))
            scenes += [teller.ending()] * (number + 1 == len(story.chapters))
            if self._model is None or not may_use_model(npc, story.player, "writing"):
                return scenes, []
            asked = (
                rewriting(npc, "story", list(map(_as_written, each.paragraphs)), story.player)
                for each in scenes
            )
            return scenes, [replace(each, npc=detached(npc)) for each in asked]

        scenes, rewritings = await look(self._store, draft)
        for place, asked in enumerate(rewritings):
            scenes[place] = await self._reworded(scenes[place], asked)
        return WrittenChapter(number=story.done, scenes=tuple(scenes), plan=plan)

    async def _plan(self, story: SideStory) -> tuple[Recollection | None, ...]:
        recalled = []
        for chapter in story.chapters:
            subject = chapter.recalls or chapter.text or chapter.title
            search = Recall(query=subject, player=story.player, k=MATCHES_CONSIDERED)
            found = await self._recaller.search(story.npc, search, convincing_only=True)
            recalled.append([cue.id for cue in found.cues if cue.direct])
        return await look(
            self._store,
            lambda snapshot: Storyteller(snapshot.npc(story.npc), story.player, story.id).plan(
                story.chapters, recalled
            ),
        )

    async def _reworded(self, scene: Scene, asked: Rewriting) -> Scene:
        assert self._model
        rows = await self._model.ask((self._store.id, "stories"), asked.messages, TEMPERATURE, asked.read)
        if rows is None:
            return scene
        paragraphs = (
            each.model_copy(update={"text": row}) for each, row in zip(scene.paragraphs, rows, strict=True)
        )
        return scene.model_copy(update={"paragraphs": tuple(paragraphs), "voice": "model"})


def _unfinished(snapshot: Snapshot) -> tuple[int, list[SideStory]]:
    return snapshot.generation, snapshot.records.find(SideStory, Query(tags=(WRITING,)))


def _as_written(paragraph: Paragraph) -> str:
    return f"“{paragraph.text}”" if paragraph.spoken else paragraph.text
