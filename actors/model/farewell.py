"""The built-in farewell arc, with a designer's changes."""

from functools import cache

from townsfolk.actors.model.companion_definition import FAREWELL, Arc, Companion, Stage, StageParts
from townsfolk.actors.model.fields import Language
from townsfolk.memory.base.data_files import table_in


def arcs_in(companion: Companion, language: Language) -> dict[str, Arc]:
    """The farewell comes first, so that no other arc talks over it."""
    if companion.farewell is None:
        return companion.arcs
    changes = dict(companion.farewell)
    stages = tuple(_changed(stage, changes.get(stage.id)) for stage in _built_in(language).stages)
    return {FAREWELL: Arc.model_construct(stages=stages)} | companion.arcs


@cache
def _built_in(language: Language) -> Arc:
    arcs = table_in(__package__, "farewell.toml")
    return Arc.model_validate(arcs[language])


def _changed(stage: Stage, parts: StageParts | None) -> Stage:
    if parts is None:
        return stage
    given = {name: value for name, value in parts if value}
    return stage.model_copy(update=given | {"responses": (*parts.responses, *stage.responses)})
