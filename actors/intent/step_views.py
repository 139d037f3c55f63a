"""Where each step stands, as callers see it."""

from townsfolk.actors.intent.occasions import Prospect, prospects
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.steps import Errand, state_of
from townsfolk.actors.model.state.wants import story_of
from townsfolk.actors.model.views import StepView


def step_views(npc: Npc) -> list[StepView]:
    errands, ended = npc.records.find(Errand), {change.want for change in story_of(npc)}

    def view(prospect: Prospect) -> StepView:
        step, state = prospect.step, state_of(npc, prospect.step.id)
        status, reason = state.status, state.reason
        if state.done >= step.times:
            status = "done"
        elif status != "refused":
            is_personal = step.quest and any(each.is_personal for _, each in step.when.nested())
            waits = None if is_personal and prospect.want not in ended else prospect.waits_for()
            status = "dropped" if prospect.want in ended else "waiting" if step.quest else status
            reason = waits or (reason if status in ("held_back", "pending") else None)
        return StepView(
            id=step.id,
            want=prospect.want,
            status=status,
            done=state.done,
            event=state.event,
            next_try=None if state.next_try is None else npc.calendar.iso(state.next_try),
            reason=reason or prospect.reason("step_to_ask" if step.quest else "step_ready"),
            players={each.player: each.status for each in errands if each.step == step.id},
        )

    return list(map(view, prospects(npc)))
