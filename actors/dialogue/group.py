"""A line that several NPCs hear: which of them it is for, and who may put in a word."""

import re
from typing import NamedTuple, get_args

from townsfolk.actors.dialogue.policy.circumstances import Moment
from townsfolk.actors.dialogue.policy.heard import Heard, heard_from
from townsfolk.actors.dialogue.policy.stance import tone_toward
from townsfolk.actors.dialogue.rendering.compose import finish
from townsfolk.actors.dialogue.rendering.crimes import cases_of
from townsfolk.actors.dialogue.rendering.material import Material, Option
from townsfolk.actors.dialogue.rendering.questions import answer_question
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.dialogue.utterance import reply_id, utter
from townsfolk.actors.model.definition import USUAL_TALKATIVENESS
from townsfolk.actors.model.feed import AsideOutput
from townsfolk.actors.model.messages import Aside, Ask, Event, PutInAWord, Stake
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.patterns.cues import holds, without
from townsfolk.actors.model.schedule import busy_with
from townsfolk.actors.model.state.rapport import rapport_with
from townsfolk.actors.model.state.thread import Thread, dealings_with
from townsfolk.actors.model.state.wants import open_wants
from townsfolk.actors.model.views import AsideView, Reply
from townsfolk.actors.model.wording.persons import as_aim
from townsfolk.actors.perception.subjects import is_dear
from townsfolk.actors.relationships.bonds import bond_now
from townsfolk.actors.safety.care import must_keep_still, worry_about
from townsfolk.actors.safety.discretion import Discretion
from townsfolk.actors.society import gossip
from townsfolk.memory.base.values import replace
from townsfolk.memory.base.words import is_chinese, keywords, normalise

_CLAUSE = re.compile(r"[^,.!?;:。、—]+")
_STAKES: tuple[Stake, ...] = get_args(Stake)
_SLIGHT: tuple[Stake, ...] = ("named", "want")
"""With these it may as well keep quiet."""
_LEADING: tuple[Stake, ...] = ("disputes", "knows")
"""After these the player's next line is for it."""


class Claim(NamedTuple):
    """To a line. The greatest wins."""

    is_addressed: bool
    last_spoke: int
    is_named: bool
    is_free: bool
    trust: float
    talkativeness: float

    @property
    def is_firm(self) -> bool:
        """Otherwise one who knows the answer goes first."""
        return self.is_addressed or bool(self.last_spoke) or self.is_named


def claim_to(npc: Npc, player: str, text: str) -> Claim:
    thread, around = dealings_with(npc, player).thread, _around_its_name(npc, text)
    return Claim(
        is_addressed=any(_is_hailed(before, after) for before, after in around),
        last_spoke=thread.turn if thread else 0,
        is_named=bool(around),
        is_free=not (busy_with(npc.spec, npc.calendar, npc.now) or must_keep_still(npc, player)),
        trust=bond_now(npc, player).trust,
        talkativeness=npc.spec.traits.talkativeness,
    )


def can_answer(npc: Npc, event: Event, ask: Ask) -> bool:
    player, heard = event.account.who or "", heard_from(npc, event, ask)
    if not set(heard.touches).isdisjoint(npc.spec.intent.guarded):
        return False
    if heard.reading.move == "culprit" and cases_of(npc, player, heard.text):
        return True
    # "Where were you born?" is not for it to answer in another's place.
    if ask.answer:
        return ask.answer.origin not in ("life", "want") or not holds("second_person", normalise(heard.text))
    return any(each.asked for each in Material(npc, rapport_with(npc, player)).asked_after(heard))


def stake_in(npc: Npc, event: Event, reply: Reply, ask: Ask | None) -> Aside | None:
    """`ask` is what it could answer with, if the other could not."""
    player, heard = event.account.who or "", heard_from(npc, event, Ask())
    is_grave = heard.reading.danger not in (None, "none") or "distress" in heard.reading.acts
    if is_grave or must_keep_still(npc, player) or worry_about(npc, player):
        return None
    if not npc.spec.traits.talkativeness or busy_with(npc.spec, npc.calendar, npc.now):
        return None
    aside = _strongest(npc, event, heard, reply, ask)
    urge = npc.rules.group.aside * npc.spec.traits.talkativeness / USUAL_TALKATIVENESS
    return None if aside and aside.stake in _SLIGHT and npc.draw("aside", event.id) >= urge else aside


def urgency_of(aside: Aside) -> int:
    return -_STAKES.index(aside.stake)


def put_in_a_word(turn: Turn, message: PutInAWord) -> None:
    event, aside, player = message.event, message.aside, message.event.account.actor
    assert player, "a line has a speaker"
    heard = heard_from(turn, event, Ask(aside.cues, aside.answer, message.mode))
    speaker = Speaker(turn, player, (heard,))
    subject = turn.name_of(aside.subject) if aside.stake == "friend_slighted" else aside.subject
    speaker.because(f"aside_{aside.stake}", event.id, subject=subject)
    if aside.stake in _LEADING or not speaker.say_designed(speaker.moment("aside")):
        _say(speaker, heard, aside.stake, subject)
    if not speaker.result.lines:
        return
    speaker.move_focus(heard.about)
    finish(speaker, (heard,))
    speaker.result.may_be_reworded = False
    if aside.stake in _LEADING:
        thread = Thread(turn.now, "aside", reply=turn.memory.id_for(event.id, "reply"), turn=event.turn + 1)
        speaker.dealings = replace(speaker.dealings, thread=thread)
    turn.records.put(speaker.dealings)
    speech = speaker.result.speech()
    turn.aside = AsideView(
        **dict(speech), id=reply_id(turn.id, event.id), npc=turn.id, player=player.id, in_reply_to=event.id
    )
    gossip.tell_aloud(turn, event, speech.recalled)
    output = AsideOutput(**dict(turn.aside), at=turn.calendar.iso(turn.now))
    utter(turn, player, output, speaker.result, event.id, event.turn + 1)


def _say(speaker: Speaker, heard: Heard, stake: Stake, subject: str) -> None:
    if stake in ("slighted", "friend_slighted", "disputes"):
        speaker.result.stance = "disagree"
    if stake == "line":
        return
    speaker.say(f"aside.{stake}", subject=subject, aim=as_aim(subject) if stake == "want" else None)
    if stake == "knows" and answer_question(speaker, heard) == "question":
        speaker.result.lines.clear()
    elif stake == "disputes" and (memory := speaker.turn.memory.of_event(subject)):
        form = "testimony" if memory.source.how == "witnessed" else "noted"
        speaker.tell_one([Option(memory, form, asked=True)])


def _strongest(npc: Npc, event: Event, heard: Heard, reply: Reply, ask: Ask | None) -> Aside | None:
    player, slighted = (
        event.account.who or "",
        [who for who, side in heard.reading.sides.items() if side == "against"],
    )
    bond = bond_now(npc, player)
    if npc.id in slighted:
        return Aside(npc.id, "slighted")
    if friend := next((who for who in slighted if is_dear(npc, who)), None):
        return Aside(npc.id, "friend_slighted", friend)
    # A lie is no memory of the teller's, so only the people that the reply is about show whom it blames.
    lies = [(each.event, reply.about) for each in reply.reasons if each.code == "kept_to_story"]
    for told, blamed in (*((each.event, (each.who,)) for each in reply.recalled), *lies):
        own = npc.memory.of_event(told) if told else None
        is_otherwise = own and own.account.who not in (*blamed, npc.id)
        if own and is_otherwise and not own.hushed_by and Discretion(npc, player).may_hear(own):
            return Aside(npc.id, "disputes", told or "")
    if lies and npc.id == next((who for who in reply.about if who not in heard.about), None):
        return Aside(npc.id, "slighted")
    tone = tone_toward(npc, bond)
    if tone == "cold":
        return None
    if ask and can_answer(npc, event, ask):
        return Aside(npc.id, "knows", cues=ask.cues, answer=ask.answer)
    moment = Moment(npc, bond, tone, "aside", heard=heard)
    if any("aside" in line.when.situation and moment.fits(line.when) for line in npc.spec.voice.lines):
        return Aside(npc.id, "line")
    if _around_its_name(npc, heard.text):
        return Aside(npc.id, "named")
    want = next((each for each in open_wants(npc) if each in heard.touches), None)
    return Aside(npc.id, "want", want) if want else None


def _around_its_name(npc: Npc, text: str) -> list[tuple[str, str]]:
    """The rest of each clause that names it, in full or by a part."""
    name = normalise(npc.spec.name)
    parts = (
        [name, name[-2:]]
        if is_chinese(name)
        else [name, *(each for each in name.split() if each in _capitals(npc))]
    )
    named = re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, parts))})(?![a-z])")
    clauses = _CLAUSE.findall(normalise(text))
    found = ((clause, named.search(clause)) for clause in clauses)
    return [(clause[: at.start()], named.sub("", clause[at.end() :])) for clause, at in found if at]


def _capitals(npc: Npc) -> set[str]:
    return {normalise(word) for word in npc.spec.name.split() if word[:1].isupper() and keywords(word)}


def _is_hailed(before: str, after: str) -> bool:
    if re.search(r"\w", without("hailing", before)):
        return False
    return not re.search(r"\w", without("hailing", after)) or holds("turning_to", after)
