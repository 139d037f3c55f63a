"""How an NPC takes one line: settled by its wants, fears, honesty and bond, before any words are chosen."""

from townsfolk.actors.dialogue.policy.charges import on_a_charge
from townsfolk.actors.dialogue.policy.heard import Decision, Heard, corrects_itself
from townsfolk.actors.dialogue.policy.hushing import strikes_too_close
from townsfolk.actors.dialogue.policy.offers import on_an_offer
from townsfolk.actors.dialogue.policy.stakes import gives_grounds, offers_a_reason, on_a_bribe, on_blackmail
from townsfolk.actors.model.conditions import Manner, Situation, Stance, Tone
from townsfolk.actors.model.definition import Secret
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import holds, says, substance, without
from townsfolk.actors.model.reading import Reading, Side
from townsfolk.actors.model.state.bond import SHORT_AT, Bond
from townsfolk.actors.model.state.thread import Dealings
from townsfolk.actors.model.state.wants import wants_now
from townsfolk.actors.model.wording.accounts import without_details
from townsfolk.actors.perception.focus import named_in
from townsfolk.actors.perception.subjects import close_person, hated_person, slights_only_another, touched_by
from townsfolk.actors.relationships.bonds import hurt_by
from townsfolk.actors.safety.open_stages import attitude_toward
from townsfolk.actors.society.repute import telling_deeds
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.base.words import normalise, terms
from townsfolk.memory.model.memories import Line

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
_SHOPPING = ("price", "buy", "wares")
_SAYING_ENOUGH = ("sympathy", "well_wish", "haggle", "decline", "weather")
"""Moves that say more than the act: "I'm sorry for your loss" is no apology, nor "no, thanks" a quarrel."""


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


@immutable
class _Deliberation:
    npc: Npc
    heard: Heard
    bond: Bond
    dealings: Dealings

    def decide(self) -> Decision:
        return (
            self._on_treatment()
            or self._on_what_is_crooked()
            or on_an_offer(self.npc, self.heard, self.dealings)
            or self._on_a_charge()
            or self._on_its_people()
            or self._on_what_is_guarded()
            or self._on_a_reason()
            or self._on_wants()
            or self._on_the_rest()
        )

    def _decided(self, stance: Stance, situation: Situation, want: str | None = None) -> Decision:
        reason = self.npc.reason(situation, self.heard.event, subject=want, trust=f"{self.bond.trust:g}")
        if want in self.npc.spec.intent.hidden_wants:
            return Decision(stance, situation, reason, "", want, variant=f"hidden.{situation}")
        return Decision(stance, situation, reason, want or "", want)

    def _on_treatment(self) -> Decision | None:
        acts = self.heard.reading.acts
        if "distress" in acts:
            return self._decided("answer", "distress")
        if "blackmail" in acts and self.heard.judged != "confidence_abused":
            return on_blackmail(self.npc, self.heard)
        if "threat" in acts or self.heard.judged == "confidence_abused":
            return self._decided("refuse", "threat")
        is_of_another = self._person("against") or slights_only_another(
            self.npc, self.heard.reading, self.heard.text
        )
        if "insult" in acts and not is_of_another:
            return self._decided("disagree", "insult")
        if "identity" in acts:
            return self._decided("disagree", "identity")
        is_entitled = "entitlement" in acts and self.heard.reading.move != "accept"
        return self._decided("refuse", "entitlement") if is_entitled else None

    def _on_what_is_crooked(self) -> Decision | None:
        acts = self.heard.reading.acts
        if "bribe" in acts:
            return on_a_bribe(self.npc, self.heard, is_cold=self._is_cold)
        if "hush" not in acts or "confidence" in acts:
            return None
        if strikes_too_close(self.npc, self.bond.toward, self.heard):
            reason = self.npc.reason("hush_too_close", self.heard.event)
            return Decision("refuse", "hush_refused", reason, variant="hush_too_close")
        return (
            self._decided("refuse", "hush_refused")
            if self._is_cold
            else self._decided("agree", "hush_agreed")
        )

    def _on_a_charge(self) -> Decision | None:
        """One that touches a secret is met as any probe of it."""
        if any(secret.about in self.heard.touches for secret in self.npc.spec.intent.secrets):
            return None
        return on_a_charge(self.npc, self.heard, self.bond, tone_toward(self.npc, self.bond))

    def _on_its_people(self) -> Decision | None:
        reading = self.heard.reading
        if who := self._person("against"):
            return self._on_a_person("disagree", "friend_slighted", who)
        if set(reading.acts) <= {"insult", "agreement"} and (who := hated_person(self.npc, reading)):
            return self._on_a_person("agree", "enemy_slighted", who)
        if set(reading.acts) <= {"praise", "agreement"} and (who := self._person("for")):
            return self._on_a_person("agree", "friend_praised", who)
        return None

    def _person(self, side: Side) -> str | None:
        return close_person(self.npc, self.heard.reading, side, self.dealings)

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
            if not self._only_asks_near(fear):
                return self._guard(fear, None, None)
        if intent.secrets and heard.reading.move == "secrets":
            secret = intent.secrets[0]
            return self._guard(secret.about, secret.model_copy(update={"cover": None}), None)
        return None

    def _names(self, subject: str) -> bool:
        """In its words, and not only by meaning."""
        return bool(touched_by(self.npc, [subject], self.heard.text, None))

    def _only_asks_near(self, subject: str) -> bool:
        """ "What does the room cost?" is near "debt" in meaning, and has an answer of its own."""
        heard = self.heard
        is_named = self._names(subject) or heard.reading.move in ("fears", "doubt")
        is_answered = heard.answer is not None and heard.answer.is_sure
        return not is_named and (is_answered or heard.reading.move in _SHOPPING)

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
        is_startled = secret is None and stance == "refuse" and "question" not in self.heard.reading.acts
        return Decision(
            stance, situation, reason, words, subject, variant="unsettled" if is_startled else None
        )

    def _on_a_reason(self) -> Decision | None:
        """It gives way for a reason, and never for being asked again."""
        thread, acts, rules = self.dealings.thread, self.heard.reading.acts, self.npc.rules.reply
        if thread is None or self._is_cold:
            return None
        request = self._open_request
        if thread.situation == "against_want" and (offers_a_reason(self.heard) or "request" in acts):
            if self._gives_reason and self.bond.trust >= rules.persuade_trust:
                return replace(self._decided("agree", "persuaded"), request=request)
            if (
                offers_a_reason(self.heard)
                or substance(self.heard.text) < self.npc.rules.talk.real_exchange_words
            ):
                return replace(self._decided("refuse", "against_want", thread.about), request=request)
        elif request or thread.situation == "request_doubted":
            if self._gives_reason or self._tells_of_need:
                return replace(self._decided("agree", "persuaded"), request=request)
            if offers_a_reason(self.heard) or self.heard.reading.move == "nonsense":
                reason = self.npc.reason("no_grounds", self.heard.event)
                return Decision("refuse", "request_refused", reason, variant="no_grounds", request=request)
        if thread.situation == "disagreement" and self._gives_reason:
            return self._on_disagreement()
        return None

    def _on_wants(self) -> Decision | None:
        reading = self.heard.reading
        want = next((each for each in wants_now(self.npc) if each in self.heard.touches), None)
        if want is None:
            return None
        side = reading.sides.get(want)
        has_its_answer = self.heard.answer or reading.move in _SHOPPING
        if has_its_answer and side != "against" and "offer" not in reading.acts:
            return None
        if side == "neutral" and {"question", "request", "offer"}.isdisjoint(reading.acts):
            return None
        is_named = self._names(want)
        # "Is the forge hot?" is near "pay off the forge", and asks something else.
        is_elsewhere = set(reading.acts) == {"question"} or self._orders_other_than(want)
        if is_elsewhere and not is_named:
            return None
        if not _opposes(reading, side, asks_for_it=_asks_just_for(self.heard.text, want)):
            if reading.pledge:
                return None
            is_its_own_matter = reading.move == "tell_self" or {"question", "praise"} & set(reading.acts)
            if is_its_own_matter and "offer" not in reading.acts and not is_named:
                return None
            return self._decided("answer" if "question" in reading.acts else "agree", "toward_want", want)
        if self._gives_reason and self.bond.trust >= self.npc.rules.reply.persuade_trust:
            return self._decided("agree", "persuaded")
        if "request" in reading.acts:
            return replace(self._decided("refuse", "against_want", want), request=self.heard)
        return self._decided("disagree", "against_want", want)

    def _orders_other_than(self, want: str) -> bool:
        """A pot of tea is near "mend the teahouse" too. To buy the teahouse would be another matter."""
        about = set(self.heard.about)
        return self.heard.reading.move == "buy" and bool(about) and about.isdisjoint(named_in(self.npc, want))

    def _on_the_rest(self) -> Decision:
        reading = self.heard.reading
        if "request" in reading.acts and holds("too_much", normalise(self.heard.text)):
            return Decision("refuse", "request_refused", self.npc.reason("too_much", self.heard.event))
        if (
            corrects_itself(self.heard)
            and not reading.inquires
            and not (reading.move == "buy" and self.heard.about)
        ):
            return self._decided("answer", "remark")
        is_an_offer = "offer" in reading.acts and "question" not in reading.acts
        argues = "disagreement" in reading.acts and (
            reading.move == "doubt" or "question" not in reading.acts
        )
        if reading.inquires and not (argues or is_an_offer):
            return self._decided("answer", "question")
        if ("request" in reading.acts and reading.move != "haggle") or reading.move == "buy":
            return self._steered_by_memory() or self._steered_by_repute() or self._on_request()
        if reading.move in _SAYING_ENOUGH and "farewell" not in reading.acts:
            return self._decided("answer", "remark")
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
        if self.heard.reading.move == "buy":
            return self._on_an_order()
        if self.bond.trust >= self.npc.rules.reply.favour_trust:
            return self._decided("agree", "request_granted")
        if "reason" in self.heard.reading.acts and self._gives_reason:
            return replace(self._decided("agree", "persuaded"), request=self.heard)
        return replace(self._decided("ask", "request_doubted"), request=self.heard)

    def _on_an_order(self) -> Decision:
        """A customer need not say why. After a list of wares, "I'll take it" must say which."""
        heard, reason = self.heard, self.npc.reason("customer", self.heard.event)
        if len(heard.about) > 1 and not named_in(self.npc, heard.text):
            return Decision("ask", "question", reason, variant="which")
        return Decision("agree", "request_granted", reason)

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
        request = self._open_request
        return gives_grounds(self.heard, request.text if request else "")

    @property
    def _tells_of_need(self) -> bool:
        """Asked why, a player may simply say what is wrong."""
        reading = self.heard.reading
        return reading.move == "tell_self" and reading.valence < 0

    @property
    def _open_request(self) -> Heard | None:
        request = self.dealings.thread.request if self.dealings.thread else None
        line = self.npc.records.get(Line, self.npc.memory.id_for(request.event)) if request else None
        if request is None or line is None:
            return None
        heard = Heard(
            request.event, line.turn, line.words, request.reading, request.touches, (), self.heard.mode
        )
        return replace(heard, about=request.about)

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
