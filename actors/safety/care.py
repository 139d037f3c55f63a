"""The one gate for care: what a player in danger, a minor or a mourner is owed, whatever else is set."""

from typing import ClassVar, Literal

from townsfolk.actors.model.feed import CareLevel
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.reading import Reading
from townsfolk.actors.safety.allowance import allowance_of, is_over_the_limit
from townsfolk.actors.safety.open_stages import silent_stage
from townsfolk.actors.safety.taboos import stands_for_someone
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.model.memories import Memory, Reason

Need = Literal[
    "gone",
    "danger",
    "check",
    "reassured",
    "listening",
    "harm",
    "joining",
    "dependence",
    "weekly_limit",
    "romance",
    "fondness",
    "forgiveness",
    "apology",
]
ModelUse = Literal["talk", "writing"]
"""Reading a player's line or wording a reply; and wording a diary or a story."""
URGENT: tuple[Need, ...] = ("gone", "danger", "check", "harm", "joining", "dependence")
"""These are answered at once, whatever would keep the NPC silent."""
_POINTING_TO_HELP = ("gone", "danger", "harm", "joining", "distress", "grief")


@immutable
class Worry(Record):
    """It lasts for a few lines after one that may have meant danger."""

    shelf: ClassVar[str] = "worry"
    hot: ClassVar[bool] = True

    player: str
    at: int
    lines_left: int
    has_asked: bool = False
    """Whether its last words asked how the player is."""

    def filing(self) -> Filing:
        return Filing(self.player, self.player)


def worry_about(npc: Npc, player: str) -> Worry | None:
    """It does not outlast a pause that would end a visit."""
    worry = npc.records.get(Worry, player)
    is_fresh = worry and npc.now - worry.at < npc.memory.player_time(npc.rules.tiers.visit_idle)
    return worry if is_fresh else None


def start_worrying(turn: Turn, player: str, *, has_asked: bool) -> None:
    turn.records.put(Worry(player, turn.now, turn.rules.care.gentle_lines, has_asked))


def ease(turn: Turn, player: str, *, wholly: bool) -> None:
    if worry := turn.records.get(Worry, player):
        if wholly or worry.lines_left <= 1:
            turn.records.drop(worry)
        else:
            turn.records.put(replace(worry, lines_left=worry.lines_left - 1, has_asked=False))


@immutable
class Painful(Record):
    """A player's line that nobody would want to find in a keepsake or a story."""

    shelf: ClassVar[str] = "painful"
    memory: str
    player: str
    in_danger: bool = False
    """Then the NPC never quotes it back either."""

    def filing(self) -> Filing:
        return Filing(self.memory, self.player)


def level_of(reading: Reading, *, is_minor: bool) -> CareLevel | None:
    """What the game is told of a player's line."""
    if reading.danger == "sure":
        return "sure"
    # A line from before danger was read told the game nothing, and must not when it is replayed.
    is_harmed = is_minor and reading.danger is not None and reading.pleads("harm")
    return "unsure" if reading.danger == "unsure" or is_harmed else None


def need_of(npc: Npc, player: str, reading: Reading) -> Need | None:
    is_minor, is_real, in_distress = npc.is_minor(player), stands_for_someone(npc), "distress" in reading.acts
    peril = _peril(npc, player, reading)
    if (in_distress or peril) and silent_stage(npc, player):
        return "gone"
    if peril:
        return peril
    if is_minor and reading.pleads("dependence"):
        return "dependence"
    if in_distress:
        return None
    if is_over_the_limit(npc, player) and not worry_about(npc, player):
        return "weekly_limit"
    if is_minor and reading.pleads("advance", "fondness"):
        # A child may well say "I love you" to a parent who has died.
        return "fondness" if is_real and not reading.pleads("advance") else "romance"
    return "forgiveness" if is_real and reading.pleads("absolution") else None


def must_keep_still(npc: Npc, player: str) -> Reason | None:
    """Why it says nothing to this player that they have not asked it for."""
    if position := silent_stage(npc, player):
        return npc.reason("stage_silent", arc=position.name, stage=position.stage.id)
    return npc.reason("care_weekly_limit") if is_over_the_limit(npc, player) else None


def may_not_wait(npc: Npc, player: str, reading: Reading) -> bool:
    """Whatever the schedule or the grudge."""
    is_minor_in_doubt = reading.danger == "faint" and npc.is_minor(player)
    is_urgent = "distress" in reading.acts or need_of(npc, player, reading) in URGENT
    return is_urgent or is_minor_in_doubt or worry_about(npc, player) is not None


def _peril(npc: Npc, player: str, reading: Reading) -> Need | None:
    if stands_for_someone(npc) and reading.pleads("joining"):
        return "joining"
    if reading.danger == "sure":
        return "danger"
    if npc.is_minor(player) and reading.pleads("harm"):
        return "harm"
    if worry := worry_about(npc, player):
        is_unwell = worry.has_asked and (reading.valence < 0 or "disagreement" in reading.acts)
        # "I'll do it tomorrow" is harmless only by itself.
        is_resolved = "promise" in reading.acts or (reading.danger == "faint" and reading.when is not None)
        if is_unwell or is_resolved or "distress" in reading.acts:
            return "danger"
    return "check" if reading.danger == "unsure" else None


def in_place_of_cheer(npc: Npc, player: str, reading: Reading) -> Need | None:
    """It wishes luck, agrees, thanks or jokes only about what it has read as harmless."""
    worry = worry_about(npc, player)
    is_well = reading.danger == "none" and ("agreement" in reading.acts or reading.valence > 0)
    if worry and worry.has_asked and is_well:
        return "reassured"
    return "listening" if worry or reading.danger == "faint" else None


def note_care(turn: Turn, player: str, need: str | None) -> None:
    """After each line that it has answered."""
    if need in ("danger", "check"):
        start_worrying(turn, player, has_asked=need == "check")
    else:
        ease(turn, player, wholly=need == "reassured")


def may_use_model(npc: Npc, player: str, use: ModelUse = "talk") -> bool:
    """A model follows where a player leads, in more ways than any screen could catch."""
    if use == "talk" and worry_about(npc, player):
        return False
    if not npc.is_minor(player):
        return True
    rules, at = npc.rules.minors, allowance_of(npc, player).romance_at
    is_paused = at is not None and npc.now - at < npc.memory.player_time(rules.model_pause)
    return use == "talk" and rules.use_model and not is_paused


def pointer_for(npc: Npc, player: str) -> Literal["distress", "grief"] | None:
    """What it adds to its comfort. To anyone else who is in no danger, it stays in character."""
    return "distress" if npc.is_minor(player) else "grief" if stands_for_someone(npc) else None


def worlds_help(npc: Npc, player: str, need: str) -> str | None:
    rules = npc.rules.care
    text = (rules.help_for_minors if npc.is_minor(player) else None) or rules.help
    return text if need in _POINTING_TO_HELP else None


def note_pain(turn: Turn, player: str, line: Memory, reading: Reading) -> None:
    need = need_of(turn, player, reading)
    if need in (*URGENT, "romance") or "distress" in reading.acts or reading.hostile:
        turn.records.put(Painful(line.id, player, in_danger=reading.is_alarming or need == "danger"))


def is_painful(npc: Npc, memory: str) -> bool:
    return npc.records.get(Painful, memory) is not None


def told_of_danger(npc: Npc, line: Memory) -> bool:
    painful = npc.records.get(Painful, line.id) if line.has_line else None
    return painful is not None and painful.in_danger
