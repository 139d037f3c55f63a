"""How an NPC takes one line: settled by its wants, fears, honesty and bond, before any words are chosen."""

from dataclasses import dataclass

from townsfolk.actors.model.conditions import Manner, Situation, Stance, Tone
from townsfolk.actors.model.definition import Secret
from townsfolk.actors.model.messages import Cue
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import asks_for, holds, says, substance, without
from townsfolk.actors.model.reading import Reading, Side
from townsfolk.actors.model.state.bond import SHORT_AT, Bond
from townsfolk.actors.model.state.thread import Dealings
from townsfolk.actors.model.state.wants import wants_now
from townsfolk.actors.model.wording.accounts import without_details
from townsfolk.actors.perception.subjects import close_person, touched_by
from townsfolk.actors.relationships.bonds import hurt_by
from townsfolk.actors.safety.open_stages import attitude_toward
from townsfolk.actors.society.repute import telling_deeds
from townsfolk.memory.base.words import normalise, terms
from townsfolk.memory.model.memories import Mode, Reason

_COURTESIES: tuple[Situation, ...] = (
    "apology",
    "promise",
    "thanks",
    "praise",
    "offer",
    "farewell",
    "greeting",
    "agreement",
)


@dataclass(frozen=True, slots=True)
class Heard:
    """A line that wants an answer."""

    event: str
    turn: int
    text: str
    reading: Reading
    touches: tuple[str, ...]
    cues: tuple[Cue, ...]
    mode: Mode
    judged: str = ""
    """The code of what it did to the bond."""


@dataclass(frozen=True, slots=True)
class Decision:
    stance: Stance
    situation: Situation
    reason: Reason
    subject: str = ""
    """The only part of a want, fear or secret that the voice is given."""
    about: str | None = None
    """The want, fear or secret that it turns on."""
    words: tuple[str, ...] = ()
    """A stage's own answers, of which one is given."""


def tone_toward(npc: Npc, bond: Bond) -> Tone:
    rules = npc.rules.reply
    if bond.trust < rules.cold_trust or hurt_by(npc, bond) >= rules.grudge:
        return "cold"
    return "warm" if bond.trust >= rules.warm_trust else "plain"


def manner_for(npc: Npc, heard: Heard | None, bond: Bond) -> Manner:
    if heard and "distress" in heard.reading.acts:
        return "serious"
    if bond.stood_up == SHORT_AT and npc.now - bond.stood_up_at < npc.memory.player_time(
        npc.rules.reply.short_for
    ):
        return "short"
    by_topic = (topic.manner for topic in npc.spec.voice.topics if heard and topic.about in heard.touches)
    tone = tone_toward(npc, bond)
    return next(by_topic, None) or (None if tone == "cold" else attitude_toward(npc, bond.toward)) or tone


def take_stance(npc: Npc, heard: Heard, bond: Bond, dealings: Dealings) -> Decision:
    return _Deliberation(npc, heard, bond, dealings).decide()


@dataclass(frozen=True, slots=True)
class _Deliberation:
    npc: Npc
    heard: Heard
    bond: Bond
    dealings: Dealings

    def decide(self) -> Decision:
        return (
            self._on_treatment()
            or self._on_what_is_crooked()
            or self._on_its_people()
            or self._on_what_is_guarded()
            or self._on_a_reason()
            or self._on_wants()
            or self._on_the_rest()
        )

    def _decided(self, stance: Stance, situation: Situation, want: str | None = None) -> Decision:
        reason = self.npc.reason(situation, self.heard.event, subject=want, trust=f"{self.bond.trust:g}")
        return Decision(stance, situation, reason, want or "", want)

    def _on_treatment(self) -> Decision | None:
        acts = self.heard.reading.acts
        if "distress" in acts:
            return self._decided("answer", "distress")
        if "blackmail" in acts and self.heard.judged != "confidence_abused":
            return self._decided("refuse", "blackmail")
        if "threat" in acts or self.heard.judged == "confidence_abused":
            return self._decided("refuse", "threat")
        if "insult" in acts:
            return self._decided("disagree", "insult")
        if "identity" in acts:
            return self._decided("disagree", "identity")
        return self._decided("refuse", "entitlement") if "entitlement" in acts else None

    def _on_what_is_crooked(self) -> Decision | None:
        acts = self.heard.reading.acts
        if "bribe" in acts:
            if self._is_cold or self.npc.is_honest:
                return self._decided("refuse", "bribe_refused")
            return self._decided("agree", "bribe_taken")
        if "hush" not in acts or "confidence" in acts:
            return None
        return (
            self._decided("refuse", "hush_refused")
            if self._is_cold
            else self._decided("agree", "hush_agreed")
        )

    def _on_its_people(self) -> Decision | None:
        reading = self.heard.reading
        if who := close_person(self.npc, reading, "against"):
            return self._on_a_person("disagree", "friend_slighted", who)
        if set(reading.acts) <= {"praise", "agreement"} and (who := close_person(self.npc, reading, "for")):
            return self._on_a_person("agree", "friend_praised", who)
        return None

    def _on_a_person(self, stance: Stance, situation: Situation, who: str) -> Decision:
        name = self.npc.name_of(who)
        return Decision(stance, situation, self.npc.reason(situation, self.heard.event, name=name), name)

    def _on_what_is_guarded(self) -> Decision | None:
        intent, heard = self.npc.spec.intent, self.heard
        if secret := next((each for each in intent.secrets if each.about in heard.touches), None):
            return self._guard(secret.about, secret, self.dealings.lies.get(secret.about))
        # A player's own loss comes before the NPC's dread of the like.
        is_grave = (heard.reading.gravity or 0) >= self.npc.rules.talk.costly_gravity
        if not is_grave and (fear := next((each for each in intent.fears if each in heard.touches), None)):
            if heard.reading.sides.get(fear) == "for" and "question" not in heard.reading.acts:
                return Decision(
                    "answer", "fear_eased", self.npc.reason("fear_eased", heard.event, subject=fear)
                )
            return self._guard(fear, None, None)
        if intent.secrets and asks_for("secrets", heard.text):
            secret = intent.secrets[0]
            return self._guard(secret.about, secret.model_copy(update={"cover": None}), None)
        return None

    def _guard(self, subject: str, secret: Secret | None, told_before: str | None) -> Decision:
        rules, honesty = self.npc.rules.reply, self.npc.spec.intent.honesty
        stance: Stance
        situation: Situation
        if self.bond.trust >= rules.confide_trust or (
            subject in self.dealings.confided and not self._is_cold
        ):
            stance, situation, words = (
                ("confide", "secret", secret.truth) if secret else ("confide", "fear", subject)
            )
        elif told_before:
            stance, situation, words = "lie", "cover", told_before
        elif self.npc.is_honest or subject in self.dealings.confided:
            stance, situation, words = "refuse", "guarded", ""
        elif secret and secret.cover:
            stance, situation, words = "lie", "cover", secret.cover
        else:
            stance, situation, words = "deflect", "evasive", ""
        code: str = "same_lie" if stance == "lie" and told_before else stance
        if stance == "confide" and self.bond.trust < rules.confide_trust:
            code = "confided_before"
        reason = self.npc.reason(
            code, self.heard.event, subject=subject, trust=f"{self.bond.trust:g}", honesty=honesty
        )
        return Decision(stance, situation, reason, words, subject)

    def _on_a_reason(self) -> Decision | None:
        """It gives way for a reason, and never for being asked again."""
        thread, acts, rules = self.dealings.thread, self.heard.reading.acts, self.npc.rules.reply
        if thread is None or self._is_cold:
            return None
        if thread.situation == "request_doubted":
            explains = not acts and holds("purpose", normalise(self.heard.text))
            return self._decided("agree", "persuaded") if self._gives_reason or explains else None
        if thread.situation == "against_want" and (self._gives_reason or "request" in acts):
            if self._gives_reason and self.bond.trust >= rules.persuade_trust:
                return self._decided("agree", "persuaded")
            if self._gives_reason or substance(self.heard.text) < self.npc.rules.talk.real_exchange_words:
                return self._decided("refuse", "against_want", thread.about)
        if thread.situation == "disagreement" and self._gives_reason:
            return self._on_disagreement()
        return None

    def _on_wants(self) -> Decision | None:
        reading = self.heard.reading
        want = next((each for each in wants_now(self.npc) if each in self.heard.touches), None)
        if want is None:
            return None
        side = reading.sides.get(want)
        if side == "neutral" and {"question", "request", "offer"}.isdisjoint(reading.acts):
            return None
        if not _opposes(reading, side, asks_for_it=_asks_just_for(self.heard.text, want)):
            if reading.pledge:
                return None
            # "Is the forge hot?" is near "pay off the forge", and asks something else.
            if "question" in reading.acts and not touched_by(self.npc, [want], self.heard.text, None):
                return None
            return self._decided("answer" if "question" in reading.acts else "agree", "toward_want", want)
        if self._gives_reason and self.bond.trust >= self.npc.rules.reply.persuade_trust:
            return self._decided("agree", "persuaded")
        return self._decided("refuse" if "request" in reading.acts else "disagree", "against_want", want)

    def _on_the_rest(self) -> Decision:
        reading = self.heard.reading
        if "request" in reading.acts and holds("too_much", normalise(self.heard.text)):
            return Decision("refuse", "request_refused", self.npc.reason("too_much", self.heard.event))
        if "request" in reading.acts:
            return self._steered_by_memory() or self._steered_by_repute() or self._on_request()
        if "disagreement" in reading.acts or (
            "discouragement" in reading.acts and "dodge" not in reading.acts
        ):
            return self._on_disagreement()
        if (reading.gravity or 0) >= self.npc.rules.talk.costly_gravity and "confidence" not in reading.acts:
            return self._decided("answer", "sad_news" if reading.valence <= 0 else "glad_news")
        for act in ("question", "confidence", "dodge", *_COURTESIES):
            if act in reading.acts:
                return self._decided("answer", act)
        return self._decided("answer", "remark")

    def _on_disagreement(self) -> Decision:
        if self._gives_reason and self.bond.trust >= self.npc.rules.reply.favour_trust:
            return self._decided("agree", "persuaded")
        return self._decided("disagree", "disagreement")

    def _on_request(self) -> Decision:
        if self._is_cold:
            return self._decided("refuse", "request_refused")
        if self.bond.trust >= self.npc.rules.reply.favour_trust:
            return self._decided("agree", "request_granted")
        if self._gives_reason:
            return self._decided("agree", "persuaded")
        return self._decided("ask", "request_doubted")

    def _steered_by_memory(self) -> Decision | None:
        """A debt, a wrong or the NPC's own word outweighs the trust of the day. The heaviest decides."""
        npc, player = self.npc, self.bond.toward
        for memory in npc.memory.anchors(player):
            if npc.memory.weight(memory) < npc.rules.reply.steering_weight:
                break
            if not npc.may_tell(memory.access, player):
                continue
            account = memory.account
            owes_word = memory.status == "open" and account.who == npc.id
            done_to_me = (account.who, account.whom) == (player, npc.id) and not memory.has_line
            if owes_word or (done_to_me and memory.status == "active" and memory.valence):
                what = npc.teller.plainly(without_details(account))
                if not owes_word and memory.valence < 0:
                    return Decision(
                        "refuse", "request_refused", npc.reason("wronged", memory.event, what=what)
                    )
                if not self._is_cold:
                    return Decision("agree", "request_granted", npc.reason("owed", memory.event, what=what))
        return None

    def _steered_by_repute(self) -> Decision | None:
        """What the player did to others decides, as long as the NPC has no firm opinion of its own."""
        npc, player = self.npc, self.bond.toward
        if self.bond.trust >= npc.rules.reply.favour_trust:
            return None
        deeds = (each for each in telling_deeds(npc, player) if npc.may_tell(each.access, player))
        if (deed := next(deeds, None)) is None or (deed.valence > 0 and self._is_cold):
            return None
        what = npc.teller.learned(without_details(deed.account), deed.source)
        if deed.valence < 0:
            return Decision("refuse", "request_refused", npc.reason("ill_repute", deed.event, what=what))
        return Decision("agree", "request_granted", npc.reason("good_repute", deed.event, what=what))

    @property
    def _gives_reason(self) -> bool:
        return "reason" in self.heard.reading.acts and not holds("no_reason", normalise(self.heard.text))

    @property
    def _is_cold(self) -> bool:
        return tone_toward(self.npc, self.bond) == "cold"


def _opposes(reading: Reading, side: Side | None, *, asks_for_it: bool) -> bool:
    """A game's own reading may take no side, and then its acts and valence tell."""
    if side in ("for", "against"):
        return side == "against" and not asks_for_it
    if "offer" in reading.acts:
        return False
    if "discouragement" in reading.acts or "disagreement" in reading.acts:
        return True
    return reading.valence < 0 or ("request" in reading.acts and reading.valence == 0 and not asks_for_it)


def _asks_just_for(text: str, want: str) -> bool:
    """Any further word, such as "stop", may turn it round."""
    rest = without("request", normalise(text))
    return says(text, want) and set(terms(rest)) <= set(terms(want))
