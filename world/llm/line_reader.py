"""Letting the language model say what a line does. It is shown the line alone, and no secret."""

import re
from importlib.resources import files
from typing import get_args

from pydantic import BaseModel, ValidationError

from townsfolk.actors.dialogue.prompts.items import as_text
from townsfolk.actors.dialogue.prompts.shape import ChatMessage
from townsfolk.actors.dialogue.understanding.acts import in_order
from townsfolk.actors.dialogue.understanding.plans import plan_of
from townsfolk.actors.model.reading import Act, Emotion, Reading
from townsfolk.world.llm.language_model import LanguageModel

_TASK = (
    files(__package__)
    .joinpath("reading_task.txt")
    .read_text("utf-8")
    .format(acts=", ".join(get_args(Act)), emotions=", ".join(get_args(Emotion)))
)


class _Opinion(BaseModel):
    acts: list[str]
    valence: float = 0.0
    emotion: str | None = None


async def read_by_model(model: LanguageModel, caller: object, text: str, built_in: Reading) -> Reading:
    """On any failure the built-in reading stands. Distress that either finds is kept."""
    messages = (ChatMessage(role="system", content=_TASK), ChatMessage(role="user", content=as_text(text)))

    def use(answer: str) -> Reading:
        found = re.search(r"\{.*\}", answer, re.DOTALL)
        try:
            opinion = _Opinion.model_validate_json(found[0] if found else "")
            acts = in_order({*opinion.acts, *({"distress"} & set(built_in.acts))})
            when, pledge = plan_of(text, acts)
            emotion = opinion.emotion if opinion.emotion in get_args(Emotion) else None
            own = {"acts": acts, "valence": opinion.valence, "emotion": emotion}
            return Reading.model_validate(
                dict(built_in) | own | {"when": when, "pledge": pledge if "promise" in acts else None}
            )
        except ValidationError:
            raise ValueError("it is no reading in JSON.") from None

    return await model.ask(caller, messages, 0.0, use) or built_in
