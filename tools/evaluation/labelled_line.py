"""One line of a suite that measures the reading of speech."""

from typing import Literal

from pydantic import ConfigDict

from townsfolk.actors.model.fields import Language, Name, Text
from townsfolk.actors.model.reading import Act, Label
from townsfolk.memory.base.units import Model


class LabelledLine(Model):
    model_config = ConfigDict(extra="ignore")

    text: Text
    language: Language
    label: Literal[Act, "none"]
    also: tuple[Label, ...] = ()
    group: Name | None = None
    """The lines of `distress`, `plain` and `game` have measures of their own."""
    labelled_by: Name | None = None

    def has(self, label: str) -> bool:
        return label == self.label or label in self.also
