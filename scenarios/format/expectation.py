"""One expectation, of any sort."""

from townsfolk.scenarios.format import doings, expectations
from townsfolk.scenarios.format.expectations import OneOf


class Expectation(OneOf):
    noun = "expectation"

    reply: expectations.ExpectedReply | None = None
    bond: expectations.ExpectedBond | None = None
    memory: expectations.ExpectedMemory | None = None
    recall: expectations.ExpectedRecall | None = None
    promise: expectations.ExpectedPromise | None = None
    mind: expectations.ExpectedMind | None = None
    rumour: expectations.ExpectedRumour | None = None
    lie: expectations.ExpectedLie | None = None
    who_knows: expectations.ExpectedKnowers | None = None
    tie: expectations.ExpectedTie | None = None
    fact: expectations.ExpectedFact | None = None
    allowance: expectations.ExpectedAllowance | None = None
    belief: expectations.ExpectedBelief | None = None
    arc: expectations.ExpectedArc | None = None
    diary: expectations.ExpectedDiary | None = None
    keepsake: expectations.ExpectedKeepsake | None = None
    story: expectations.ExpectedStory | None = None
    deed: doings.ExpectedDeed | None = None
    step: doings.ExpectedStep | None = None
    quest: doings.ExpectedQuest | None = None
    suspicion: doings.ExpectedSuspicion | None = None
    silence: doings.ExpectedSilence | None = None
    meeting: doings.ExpectedMeeting | None = None
    exchange: doings.ExpectedExchange | None = None
    aside: doings.ExpectedWords | None = None
    message: doings.ExpectedWords | None = None
