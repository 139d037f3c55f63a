"""Records, with all that they keep at hand, against plain dictionaries."""

import random

import pytest

from townsfolk.actors.model.state.bond import BondChange
from townsfolk.actors.model.state.tie import Tie
from townsfolk.memory.base import records as module
from townsfolk.memory.base.records import Query, Records
from townsfolk.memory.model.memories import Reason

PEOPLE = [f"p{number}" for number in range(8)]
MAKERS = {
    Tie: lambda who, value: Tie(who, value),
    BondChange: lambda who, value: BondChange(who, 1, 0, value, 0.0, 0.0, Reason("set", "")),
}


class Shelves:
    def __init__(self):
        self.rows, self.lookups = {}, 0

    def get(self, kind, key):
        self.lookups += 1
        return self.rows.get((kind, key))

    def find(self, kind, query):
        return [each for each in self.rows.values() if type(each) is kind and query.admits(each.filing())]

    def shelves(self):
        return {kind.shelf for kind, _ in self.rows}

    def keys(self, kind, limit):
        return set([key for shelf, key in self.rows if shelf is kind][:limit])

    def among(self, kind, keys):
        return {key for key in keys if (kind, key) in self.rows}

    def commit(self, records):
        records.keep()
        self.rows = {address: each for address, each in (self.rows | records.pending()).items() if each}
        records.stored()


@pytest.mark.parametrize("seed", range(60))
def test_it_shows_the_latest_of_each_whatever_it_has_at_hand(seed, monkeypatch):
    dice, archive = random.Random(seed), Shelves()
    monkeypatch.setattr(module, "MOST_KEYS_KNOWN", dice.choice([3, 200]))
    size, resident = dice.choice([2, 5, 1024]), seed % 3 > 0
    records, kept, latest = Records(archive, size, resident=resident), {}, {}
    for _ in range(400):
        kind, who = dice.choice(list(MAKERS)), dice.choice(PEOPLE)
        record = MAKERS[kind](who, dice.random())
        address = kind, record.filing().key
        alike = {each for (shelf, _), each in latest.items() if shelf is kind}
        match dice.choices(range(9), [6, 3, 12, 0.3, 1, 3, 1, 3, 0.5])[0]:
            case 0:
                records.put(record)
                latest[address] = record
            case 1:
                records.drop(record)
                latest.pop(address, None)
            case 2:
                assert records.get(*address) == latest.get(address)
                assert records.among(kind, [address[1]]) == ({address[1]} if address in latest else set())
            case 3:
                assert set(records.every(kind)) == alike
            case 4:
                assert set(records.find(kind)) == alike
                changes = {each for each in latest.values() if getattr(each, "toward", None) == who}
                assert set(records.find(BondChange, Query(subject=who))) == changes
            case 5:
                records.keep()
                kept = dict(latest)
            case 6:
                records.discard()
                latest = dict(kept)
            case 7:
                archive.commit(records)
                kept = dict(latest)
            case 8:
                archive.commit(records)
                records, kept = Records(archive, size, resident=resident), dict(latest)


def test_an_awake_owner_does_not_ask_for_what_it_wrote_or_what_it_lacks():
    archive = Shelves()
    records = Records(archive, resident=True)
    for who in PEOPLE:
        assert records.get(Tie, who) is None
        records.put(Tie(who, 0.5))
        archive.commit(records)
    assert [records.get(Tie, who).to for who in PEOPLE] == PEOPLE
    assert archive.lookups == 0
