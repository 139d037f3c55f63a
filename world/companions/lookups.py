"""Looking at a companion. Like all looking, it changes nothing."""

from datetime import date, datetime
from functools import cache, partial

from townsfolk.actors.companions.diary import Run
from townsfolk.actors.companions.diary_pages import cover_of, entry_view
from townsfolk.actors.dialogue.rendering.diary_mentions import open_to
from townsfolk.actors.model.companion_views import (
    AllowanceView,
    ArcView,
    ArrivalView,
    BeliefView,
    BondPoint,
    DiaryRunView,
    KeepsakeView,
)
from townsfolk.actors.model.fields import FULL_BOND, Language
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.diary import DiaryEntry
from townsfolk.actors.model.wording.phrases import counted, phrase
from townsfolk.actors.safety.allowance import allowance_of, next_renewal
from townsfolk.actors.safety.open_stages import Position, conviction_of, positions_of
from townsfolk.world.api.answers import Page
from townsfolk.world.api.companion_models import DiaryFilter, DiaryPage
from townsfolk.world.api.requests import OrderedPaging
from townsfolk.world.core.lookups import page_of
from townsfolk.world.core.pages import template_in
from townsfolk.world.core.snapshot import Snapshot

CHART_WIDTH, CHART_HEIGHT = 600, 120


def allowance(npc: Npc, player: str) -> AllowanceView:
    if not npc.is_minor(player):
        return AllowanceView(minor=False, limit=None, left=None, renews_at=None)
    held, limit = allowance_of(npc, player), npc.rules.minors.weekly_messages
    renewal = next_renewal(npc, held)
    renews_at = None if renewal is None else npc.calendar.iso(renewal)
    return AllowanceView(minor=True, limit=limit, left=max(0, limit - held.used), renews_at=renews_at)


def beliefs(npc: Npc, player: str) -> tuple[BeliefView, ...]:
    held = (conviction_of(npc, player, name) for name in npc.spec.companion.beliefs)
    return tuple(BeliefView(id=each.belief, value=each.level, reasons=each.reasons) for each in held)


def arcs(npc: Npc, player: str) -> tuple[ArcView, ...]:
    return tuple(arc_view(npc, each) for each in positions_of(npc, player).values())


def arc_view(npc: Npc, position: Position) -> ArcView:
    stages = tuple(stage.id for stage in position.arc.stages[: position.furthest + 1])
    return ArcView(
        id=position.name,
        stage=position.stage.id,
        pending=position.pending.id if position.pending else None,
        stages=stages,
        path=tuple(
            ArrivalView(stage=each.stage, at=npc.calendar.iso(each.at), reason=each.reason)
            for each in position.course.path
            if each.stage in stages
        ),
    )


def diary(snapshot: Snapshot, npc_id: str, wanted: DiaryFilter) -> DiaryPage:
    npc, player = snapshot.npc(npc_id), wanted.player
    if player:
        snapshot.roster.known(player, "player")
    passages = cache(lambda day: open_to(npc, day, player))
    page = page_of(
        snapshot,
        npc.id,
        DiaryEntry,
        wanted,
        lambda entry: entry_view(npc, entry, passages(entry.date), is_whole=player is None),
        wanted=lambda entry: bool(passages(entry.date)),
    )
    return DiaryPage(**dict(page), **dict(cover_of(npc)))


def diary_runs(snapshot: Snapshot, npc_id: str, paging: OrderedPaging) -> Page[DiaryRunView]:
    npc = snapshot.npc(npc_id)

    def view(run: Run) -> DiaryRunView:
        return DiaryRunView(
            at=npc.calendar.iso(run.at), date=run.date, outcome=run.outcome, used=run.used, total=run.total
        )

    return page_of(snapshot, npc.id, Run, paging, view)


def to_html(keepsake: KeepsakeView, language: Language) -> str:
    points = keepsake.bond_over_time
    return template_in(__package__, "keepsake.html").render(
        keepsake=keepsake,
        language=language,
        say=partial(phrase, language),
        counted=partial(counted, language),
        day=partial(_day, language),
        curves={name: _curve(points, name) for name in ("trust", "affection")} if len(points) > 1 else {},
        width=CHART_WIDTH,
        height=CHART_HEIGHT,
    )


def _day(language: Language, written: str | None) -> str:
    if written is None:
        return phrase(language, "keepsake.undated")
    day = date.fromisoformat(written.partition("T")[0])
    month = phrase(language, f"month.{day.month}")
    return phrase(language, "keepsake.date", year=day.year, month=month, day=day.day)


def _curve(points: tuple[BondPoint, ...], name: str) -> str:
    times = [datetime.fromisoformat(point.at).timestamp() for point in points]
    across = (CHART_WIDTH * (time - times[0]) / max(1.0, times[-1] - times[0]) for time in times)
    down = (CHART_HEIGHT * (1 - getattr(point, name) / FULL_BOND) for point in points)
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(across, down, strict=True))
