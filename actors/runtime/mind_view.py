"""An NPC's state of mind, as a designer sees it."""

from townsfolk.actors.dialogue.reply import Waiting
from townsfolk.actors.dialogue.utterance import reply_counts
from townsfolk.actors.intent.turning_points import change_view
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.schedule import activity_at, busy_with, place_at
from townsfolk.actors.model.state.agenda import agenda_for
from townsfolk.actors.model.state.feelings import feelings_now, mood_of, spirits
from townsfolk.actors.model.state.wants import story_of, wants_now
from townsfolk.actors.model.views import AgendaItemView, MindView, RepliesView


def mind_view(npc: Npc, player: str | None) -> MindView:
    counts, when = reply_counts(npc), (npc.spec, npc.calendar, npc.now)
    items = agenda_for(npc, player).items if player else ()
    waiting = npc.records.get(Waiting, player) if player else None
    return MindView(
        feelings=feelings_now(npc),
        spirits=round(spirits(npc), 3),
        reasons=mood_of(npc).reasons,
        wants=wants_now(npc),
        want_changes=tuple(change_view(npc, change) for change in story_of(npc)),
        place=place_at(*when),
        activity=activity_at(*when),
        busy=busy_with(*when) is not None,
        agenda=tuple(
            AgendaItemView(matter=item.matter, event=item.event, not_before=npc.calendar.iso(item.not_before))
            for item in items
        ),
        reply_due=npc.calendar.iso(waiting.due) if waiting else None,
        replies=RepliesView(
            spoken=counts.spoken,
            silent=counts.silent,
            pushed_back=counts.pushed_back,
            pushback_share=round(counts.pushed_back / counts.spoken, 3) if counts.spoken else None,
        ),
    )
