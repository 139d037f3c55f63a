"""What a plea or a bribe for silence is about."""

from townsfolk.actors.dialogue.policy.heard import Heard
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import holds, is_request_to_tell
from townsfolk.actors.perception.subjects import is_dear
from townsfolk.memory.base.words import normalise, terms
from townsfolk.memory.model.memories import Account, Memory

MOST_MATTERS = 5


def asks_for_silence(npc: Npc, player: str, heard: Heard) -> bool:
    """A bribe need not say so, if it names the doer or the object of a wrong that the NPC knows of."""
    acts = heard.reading.acts
    if "hush" in acts or "bribe" not in acts or asks_to_be_told(heard):
        return "hush" in acts
    wrongs = (each.account for each in matters_of(npc, player, heard) if each.valence < 0)
    return any(each.who in heard.about or _names_its_object(each, heard) for each in wrongs)


def asks_to_be_told(heard: Heard) -> bool:
    return heard.reading.inquires or is_request_to_tell(heard.text) or holds("tell_me", normalise(heard.text))


def matters_of(npc: Npc, player: str, heard: Heard) -> list[Memory]:
    """The confidence in the line itself; or else those of its news that the line points to best."""
    if "confidence" in heard.reading.acts:
        return list(filter(None, [npc.memory.of_event(heard.event)]))
    said = set(terms(heard.text))

    def claim(memory: Memory) -> tuple[bool, ...]:
        account = memory.account
        details = " ".join(filter(None, (account.object, account.place)))
        return (
            _names_its_object(account, heard),
            account.who in heard.about,
            account.who == player and memory.valence < 0,
            not said.isdisjoint(terms(details)),
            account.unnoticed and memory.source.how == "witnessed",
            account.whom in heard.about,
            memory.valence < 0 and memory.source.how == "witnessed",
            player in memory.access.players,
        )

    news = [each for each in _news_of(npc, player, heard.text) if any(claim(each))]
    best = max(map(claim, news), default=())
    return [each for each in news if claim(each) == best][-MOST_MATTERS:]


def strikes_too_close(npc: Npc, player: str, heard: Heard) -> bool:
    wrongs = (each.account.whom or "" for each in matters_of(npc, player, heard) if each.valence < 0)
    return "confidence" not in heard.reading.acts and any(is_dear(npc, whom) for whom in wrongs)


def _names_its_object(account: Account, heard: Heard) -> bool:
    """By its last word. The coins that are offered are no object of the line."""
    is_payment = "bribe" in heard.reading.acts and holds("trading", normalise(account.object or ""))
    return not is_payment and not set(terms(account.object or "")[-1:]).isdisjoint(terms(heard.text))


def _news_of(npc: Npc, player: str, line: str) -> list[Memory]:
    lately = npc.in_mind(player, line, since=npc.now - npc.rules.tiers.recent_lasts)
    return [
        each
        for each in lately
        if (kind := npc.rules.kinds.get(each.account.kind))
        and not each.digest
        and each.account.who != npc.id
        and not (each.has_line and each.account.whom != npc.id)
        and (kind.harmful or max(kind.news, each.scores.consequence) >= npc.rules.society.least_news)
    ]
