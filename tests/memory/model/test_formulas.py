"""Each formula, threshold and quota of memory, at its boundary. None needs Trio or a store."""

from dataclasses import replace
from math import exp, log

import pytest

from townsfolk.memory.base.calendar import Calendar
from townsfolk.memory.base.records import Records
from townsfolk.memory.base.units import DAY
from townsfolk.memory.lifecycle import audit
from townsfolk.memory.lifecycle.forgetfulness import lose_some
from townsfolk.memory.lifecycle.selection import Candidate, reinforce, select
from townsfolk.memory.lifecycle.summaries import fold_due
from townsfolk.memory.lifecycle.tiers import admit
from townsfolk.memory.model.keeper import Keeper, importance
from townsfolk.memory.model.memories import Access, Account, Hold, Line, Memory, Party, Scores, Source
from townsfolk.memory.model.settings import MemoryRules

ANN, BRAM = Party("ann", "Ann", "player"), Party("bram", "Bram", "npc")


def memory(id="m", at=0, kind="gift", text=None, **fields):
    defaults = {"tier": "recent", "hold": Hold(at), "first_weight": 0.8, "event": id, "turn": 0}
    return Memory(
        id=id,
        account=Account(kind, ANN, BRAM, text),
        gist="",
        about=ANN,
        at=at,
        source=Source("lived"),
        access=Access("open", ("ann",)),
        **defaults | fields,
    )


def keeper(days=0.0, *held, records=None, **rules):
    records = records or Records()
    for each in held:
        records.put(each)
    return Keeper("bram", 0, records, MemoryRules.model_validate(rules), Calendar(), round(days * DAY))


def test_importance_takes_the_three_highest_scores():
    rules = MemoryRules().importance
    assert importance(Scores(0.2, 1.0, 0.1, 0.5, 0.0), rules) == pytest.approx(
        0.5 * 1.0 + 0.3 * 0.5 + 0.2 * 0.2
    )
    assert importance(Scores(relevance=1.0), rules) < MemoryRules().tiers.long_term_importance


@pytest.mark.parametrize(
    ("hold", "stability"),
    [
        (Hold(0), 7),
        (Hold(0, emotional=True), 14),
        (Hold(0, mentions=1), 10.5),
        (Hold(0, mentions=6), 28),
        (Hold(0, mentions=6.5), 28),
    ],
)
def test_retention_and_the_edges_of_clarity(hold, stability):
    held = memory(hold=hold)
    assert keeper(10).retention(held) == pytest.approx(exp(-10 / stability))
    blurs, fades, moment = -stability * log(0.65), -stability * log(0.30), 1e-6
    days = (blurs - moment, blurs + moment, fades - moment, fades + moment)
    assert [keeper(each).clarity(held) for each in days] == ["clear", "fuzzy", "fuzzy", "trace"]


def test_exactly_on_a_threshold_is_fuzzy():
    assert keeper(0, clarity={"clear_above": 1.0, "trace_below": 1.0}).clarity(memory()) == "fuzzy"


def test_clarity_of_a_players_memory_follows_player_day():
    of_nobody = replace(memory(), access=Access("open"))
    slow = keeper(20, player_day="10d")
    assert (slow.clarity(memory()), slow.clarity(of_nobody)) == ("clear", "trace")


@pytest.mark.parametrize(
    ("fields", "clarity"),
    [
        ({"importance": 0.8}, "clear"),
        ({"importance": 0.799}, "trace"),
        ({"locked": True}, "clear"),
        ({"status": "open"}, "clear"),
        ({"tier": "long_term"}, "clear"),
    ],
)
def test_what_is_always_clear(fields, clarity):
    held = memory(**fields)
    assert keeper(1000, held).clarity(held) == clarity


def test_the_anchors_are_the_12_heaviest_and_all_that_is_locked():
    held = [
        memory(f"m{n}", tier="long_term", weight_class="rescue", first_weight=0.9 - n / 100)
        for n in range(14)
    ]
    locked = memory("locked", first_weight=0.01, locked=True)
    old = keeper(1000, *held, locked)
    assert old.anchors("ann") == [*held[:12], locked]
    assert [old.clarity(held[11]), old.clarity(held[12])] == ["clear", "trace"]


@pytest.mark.parametrize(("days", "lowered"), [(0, "fuzzy"), (5, "trace"), (50, "trace")])
def test_a_superseded_statement_is_one_step_lower(days, lowered):
    assert keeper(days).clarity(memory(status="superseded")) == lowered


@pytest.mark.parametrize(
    ("weight_class", "half_life"), [("chatter", 2), ("cooperation", 60), ("conflict", 120), ("life", 365)]
)
def test_weight_halves_by_class(weight_class, half_life):
    assert [keeper(days).weight(memory(weight_class=weight_class)) for days in (0, half_life)] == [0.8, 0.4]


@pytest.mark.parametrize(("weight_class", "half_life"), [("promise", 45), ("betrayal", 180), ("rescue", 365)])
def test_the_gravest_do_not_fade_until_resolved(weight_class, half_life):
    held = memory(weight_class=weight_class)
    assert keeper(5000).weight(held) == 0.8
    assert keeper(5000 + half_life).weight(replace(held, status="mended", resolved_at=5000 * DAY)) == 0.4


def test_a_mended_conflict_fades_quickly_from_where_it_stood():
    mended = memory(weight_class="conflict", status="mended", resolved_at=120 * DAY)
    assert [keeper(days).weight(mended) for days in (120, 134)] == [0.4, 0.2]


def test_classes_start_in_order_and_emotion_and_closeness_raise_them():
    start = keeper().first_weight
    assert (
        start("chatter", 1, 0, 0)
        < start("cooperation", 1, 0, 0)
        < start("conflict", 1, 0, 0)
        < start("rescue", 1, 0, 0)
    )
    assert start("conflict", 1, 0, 0) < start("conflict", 1, 1, 0) < start("conflict", 1, 1, 1) < 1


def clarities(days, memories, mode="human", last_told=None, asked=False):
    told = select(keeper(days), [Candidate(each, asked) for each in memories], mode, last_told or {})
    return [(each.memory.id, each.clarity) for each in told]


def test_a_reply_has_one_trace_at_most_and_none_beside_something_clear():
    traces, fuzzy, clear = [memory("a"), memory("b")], memory("f", 95 * DAY), memory("c", 100 * DAY)
    assert clarities(100, [*traces, fuzzy]) == [("a", "trace"), ("f", "fuzzy")]
    assert clarities(100, [*traces, clear]) == [("c", "clear")]


def test_the_same_trace_comes_once_in_7_days():
    assert clarities(100, [memory("a")], last_told={"a": 93 * DAY + 1}) == []
    assert clarities(100, [memory("a")], last_told={"a": 93 * DAY}) == [("a", "trace")]


def test_asking_makes_a_memory_one_step_clearer_and_verbatim_gives_everything():
    held = [memory("trace"), memory("fuzzy", 95 * DAY)]
    assert clarities(100, held, asked=True) == [("trace", "fuzzy"), ("fuzzy", "clear")]
    assert clarities(100, held, mode="verbatim") == [("trace", "clear"), ("fuzzy", "clear")]


def test_nothing_is_told_twice_or_at_two_clarities():
    new, old = memory("new", 5 * DAY, "say", "I like bees"), memory("old", 0, "say", "i like BEES")
    assert clarities(5, [new, old, new]) == [("new", "clear")]


def test_one_keyword_takes_a_memory_up():
    taken = reinforce(keeper(5), memory(), "Yes, those lanterns!", about="gave a brass lantern")
    passed = reinforce(keeper(5), memory(), "Yes, that was a day.", about="gave a brass lantern")
    assert (taken.hold, passed.hold) == (Hold(5 * DAY, mentions=0.5), Hold(0, mentions=0.05))


def folded_after(days, held):
    records = Records()
    admit(keeper(0, records=records), held, None)
    fold_due(keeper(days, records=records))
    return records.get(Memory, held.id) is None


@pytest.mark.parametrize(("weighed", "days"), [(0.349, 2), (0.35, 30)])
def test_routine_folds_after_2_days_and_the_rest_after_30(weighed, days):
    held = memory(importance=weighed)
    assert (folded_after(days - 1 / DAY, held), folded_after(days, held)) == (False, True)


@pytest.mark.parametrize("fields", [{"status": "open"}, {"locked": True}, {"tier": "long_term"}])
def test_nothing_open_locked_or_important_is_folded(fields):
    assert not folded_after(5000, memory(**fields))


def test_weeks_fold_into_months_and_years_and_folding_twice_changes_nothing():
    records = Records()
    for day in range(31):
        admit(keeper(day, records=records), memory(f"m{day}", day * DAY), None)

    def summaries(days):
        fold_due(keeper(days, records=records))
        once = records.find(Memory)
        fold_due(keeper(days, records=records))
        assert records.find(Memory) == once
        return [(each.digest.span, each.digest.count) for each in once]

    assert summaries(31 + 14 - 1 / DAY) == [("week", 4), ("week", 7), ("week", 7), ("week", 7), ("week", 6)]
    assert summaries(31 + 14) == summaries(365 + 90 - 1 / DAY) == [("month", 31)]
    assert summaries(365 + 90) == summaries(9000) == [("year", 31)]
    (year,) = records.find(Memory)
    assert (year.digest.first, year.digest.last, year.digest.samples) == (0, 30 * DAY, ("m0", "m1", "m2"))


def lost(days, held, roll, reminded_roll=0.0):
    def draw(label):
        return roll if label in ("young", "old") else reminded_roll if label.startswith("reminded") else 0.0

    return bool(lose_some(keeper(days, held), "ann", draw))


@pytest.mark.parametrize(
    ("days", "roll", "is_lost"),
    [
        (3 - 1 / DAY, 0.0, False),
        (3, 0.0499, True),
        (3, 0.05, False),
        (7, 0.05, False),
        (7 + 1 / DAY, 0.1999, True),
        (7 + 1 / DAY, 0.2, False),
    ],
)
def test_the_forgetful_lose_by_age(days, roll, is_lost):
    assert lost(days, memory(), roll) == is_lost
    assert lost(days, Line.of(memory(kind="say", text="Hello")), roll) == is_lost


@pytest.mark.parametrize(
    "fields", [{"locked": True}, {"tier": "long_term"}, {"status": "open"}, {"hold": Hold(0, precious=True)}]
)
def test_what_even_the_forgetful_keep(fields):
    assert not lost(100, memory(**fields), 0.0)


def test_reminders_slow_forgetting():
    reminded = memory(hold=Hold(0, mentions=0.5))
    assert (lost(100, reminded, 0.0, 0.499), lost(100, reminded, 0.0, 0.5)) == (True, False)


@pytest.mark.parametrize(
    ("sizes", "sample", "shares"),
    [((50, 50, 9000), 60, (20, 20, 20)), ((5, 50, 9000), 60, (5, 28, 27)), ((1, 0, 4), 60, (1, 0, 4))],
)
def test_the_audit_samples_each_stratum_on_its_own(sizes, sample, shares):
    assert audit.allot(dict(zip(audit.STRATA, sizes, strict=True)), sample) == dict(
        zip(audit.STRATA, shares, strict=True)
    )


def test_the_audit_weights_its_estimates():
    sizes = {"kept": 20, "nearly": 100, "rest": 1000}
    right = {"kept": [True] * 9 + [False], "nearly": [True] * 9 + [False], "rest": [True] * 19 + [False]}
    precision, recall = audit.precision(sizes, right), audit.recall(sizes, right)
    assert (precision.value, precision.marks) == (0.9, 10)
    assert (recall.value, recall.marks) == (round(18 / (18 + 10 + 50), 3), 40)
    assert recall.low < recall.value < recall.high
    assert audit.recall(sizes, right | {"rest": []}).value is None
    whole = audit.precision(sizes | {"kept": 10}, right)
    assert (whole.low, whole.high) == (0.9, 0.9)
