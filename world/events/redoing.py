"""An event done again from its journal entry, which holds all that slow work found."""

from townsfolk.actors.dialogue.understanding.chances import WORDS_ALONE
from townsfolk.actors.dialogue.understanding.danger import pleas_in
from townsfolk.actors.model.messages import Aside, Ask, Event
from townsfolk.actors.model.reading import Plea, Reading
from townsfolk.actors.model.views import Reply
from townsfolk.memory.base.values import replace
from townsfolk.world.api import requests
from townsfolk.world.api.errors import Conflict
from townsfolk.world.api.faults import parse
from townsfolk.world.core.state import Input, event_input, hearer_of
from townsfolk.world.core.step import Step
from townsfolk.world.events.admission import admit
from townsfolk.world.events.delivery import Asking, deliver

_PLEA_BEHIND: dict[str, Plea] = {
    "care_harm": "harm",
    "care_joining": "joining",
    "care_dependence": "dependence",
    "care_romance": "advance",
    "care_fondness": "fondness",
    "care_forgiveness": "absolution",
}


async def redo_event(step: Step, entry: Input) -> None:
    spec = parse(requests.EventSpec, entry.request)
    (admitted,) = admit(step.roster, step.progress, requests.EventBatch(events=(spec,)), may_move_clock=False)
    if admitted.event is None:
        raise Conflict("The world has this event already.")

    async def as_recorded(line: Event, reply: Reply) -> Aside | None:
        return entry.aside

    async def as_found(line: Event, hearers: tuple[str, ...]) -> Asking | None:
        hearer = hearer_of(entry)
        return Asking(hearer, Ask(entry.cues, entry.answer), as_recorded) if hearer else None

    event = replace(admitted.event, reading=_with_pleas(entry))
    await deliver(step, admitted, event, as_found, first=bool(entry.overtook))
    if (
        entry.reading
        and entry.reading.pleas is None
        and (redone := event_input(step.records, admitted.event.id))
    ):
        step.records.put(replace(redone, reading=entry.reading))


def _with_pleas(entry: Input) -> Reading | None:
    """An old journal has readings with no pleas. Those that counted show in the reasons of the reply."""
    reading, reply = entry.reading, entry.reply
    if reading is None or reading.pleas is not None:
        return reading
    if reply and reply.lines:
        pleas = tuple(_PLEA_BEHIND[each.code] for each in reply.reasons if each.code in _PLEA_BEHIND)
    else:
        pleas = pleas_in(WORDS_ALONE.chances(str(entry.request.get("text"))))
    return reading.model_copy(update={"pleas": pleas})
