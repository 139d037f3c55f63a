"""The lines of a story for what NPCs do by themselves."""

from collections.abc import Callable, Iterator

from townsfolk.actors.model.feed import (
    DeedOutput,
    ExchangeOutput,
    Output,
    PromiseOutput,
    QuestOutput,
    StageOutput,
    StepOutput,
    SuspicionOutput,
    WantOutput,
)
from townsfolk.actors.model.wording.accounts import Teller

Line = tuple[str, dict[str, object]]
"""A form of story.toml, and what fills it."""


def lines_for(
    output: Output, teller: Teller, words: dict[str, str], name: Callable[[str], str]
) -> Iterator[Line]:
    who = name(output.npc or "")

    def event(form: str, **values: object) -> Line:
        return "event", {"text": words[form].format(name=who, **values)}

    match output:
        case DeedOutput():
            seen = words["seen_by"].format(names=teller.word("list").join(map(name, output.witnesses)))
            unaware = words["unnoticed"].format(name=name(output.target or ""))
            yield "event", {"text": output.text + unaware * output.unnoticed + seen * bool(output.witnesses)}
            yield "why", {"stance": output.step, "why": output.reason.text}
        case StepOutput():
            yield event(f"step_{output.status}", step=output.step, why=output.reason.text)
        case SuspicionOutput():
            thing = output.object or words["something"]
            yield event(
                "suspects" if output.suspect else "misses", suspect=name(output.suspect or ""), thing=thing
            )
            yield "because", {"why": output.reason.text}
        case QuestOutput() if output.status in ("done", "failed", "released"):
            yield event("quest", step=output.step, why=output.reason.text)
        case PromiseOutput() if (
            output.promise.is_silence and output.promise.status != "open" and output.reason
        ):
            yield event("silence_ends", why=output.reason.text)
        case ExchangeOutput():
            yield event(
                "overheard",
                other=name(output.other),
                names=teller.word("list").join(map(name, output.players)),
            )
            for line in output.lines:
                yield "reply", {"name": name(line.npc), "words": line.text}
        case WantOutput():
            yield event(f"want_{output.outcome}", want=output.want)
        case StageOutput():
            yield "event", {"text": teller.finished(output.reason.text)}
