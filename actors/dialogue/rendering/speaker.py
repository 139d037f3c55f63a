"""Saying things to one player within one reply: set lines, and memories at their clarity."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from townsfolk.actors.dialogue.answering.choice import answer_from
from townsfolk.actors.dialogue.answering.knowledge import fit_for
from townsfolk.actors.dialogue.answering.passages import Passage
from townsfolk.actors.dialogue.policy.circumstances import Moment
from townsfolk.actors.dialogue.policy.heard import Heard
from townsfolk.actors.dialogue.policy.stance import manner_for, tone_toward
from townsfolk.actors.dialogue.rendering.address import address_of
from townsfolk.actors.dialogue.rendering.composition import Composition
from townsfolk.actors.dialogue.rendering.lines import LinePicker
from townsfolk.actors.dialogue.rendering.material import Material, Option
from townsfolk.actors.dialogue.rendering.memory_views import hit
from townsfolk.actors.model.conditions import Manner, Situation, Tone
from townsfolk.actors.model.messages import Answer
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.model.state.feelings import colour_of
from townsfolk.actors.model.state.rapport import rapport_with
from townsfolk.actors.model.state.thread import Focus, dealings_with, spending
from townsfolk.actors.model.views import SpokenLine, Telling
from townsfolk.actors.model.wording.memories import age_of, topic_of
from townsfolk.actors.model.wording.persons import mid_sentence
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.actors.perception.claims import outlived
from townsfolk.actors.perception.focus import MOST_SUBJECTS, named_in
from townsfolk.actors.relationships.bonds import bond_now
from townsfolk.actors.safety.care import worlds_help, worry_about
from townsfolk.actors.society.hearsay import SURE_FROM
from townsfolk.memory.base.values import replace
from townsfolk.memory.lifecycle.selection import Candidate, Told, select
from townsfolk.memory.model.memories import Party

_TONE_OF: dict[Manner, Tone] = {"short": "cold", "cold": "cold", "plain": "plain", "warm": "warm"}
_DATED = ("asked", "reminded", "noted", "news", "own_case")
VISIT = ("working", "session")
PASSAGES_KEPT = 30
UNSURE_BELOW = -0.3


class Speaker:
    def __init__(self, turn: Turn, player: Party, heard: tuple[Heard, ...]) -> None:
        """With nothing heard, the NPC is writing first."""
        self.turn, self.player = turn, player
        self.last = heard[-1] if heard else None
        self.occasion = self.last.event if self.last else f"{player.id}/{turn.now}"
        self.bond, self.dealings = bond_now(turn, player.id), dealings_with(turn, player.id)
        self.teller = turn.addressing(player.id)
        self.result = Composition(manner_for(turn, self.last, self.bond))
        self.tone = _TONE_OF.get(self.result.manner) or tone_toward(turn, self.bond)
        self._rapport = rapport_with(turn, player.id)
        self.material = Material(turn, self._rapport)
        name = address_of(turn, player.id)
        self.picker = LinePicker(turn, player.id, name, self.tone, self._rapport.used, self.occasion)
        self.taboos = self.picker.taboos
        self.asked = False
        """Whether it has put an earnest question."""
        self.said_in_care: list[SpokenLine] = []
        self.help: str | None = None
        """Where to find help. It comes last, in a bubble of its own."""
        self.focus = self.dealings.focus or Focus()
        self.spoke_of: list[str] = []
        self.passages: list[str] = []
        """Marks of what it has said of its knowledge."""
        self.is_worried = worry_about(turn, player.id) is not None
        self.is_wary = self.is_worried or any(line.reading.danger == "faint" for line in heard)
        """Whether it leaves out all small talk, as something may be wrong."""
        self._mode = self.last.mode if self.last else turn.rules.memory_mode
        self._answers_several = len(heard) > 1
        self._told: list[Told] = []

    @property
    def has_told(self) -> bool:
        return bool(self._told)

    @property
    def is_sombre(self) -> bool:
        return self.last is not None and self.last.reading.valence < 0

    def say(self, situation: str, **values: object) -> Literal[True]:
        self.result.lines.append(self.picker.pick(situation, **values))
        return True

    def say_back(self, line: Heard, situation: str, **values: object) -> Literal[True]:
        """Words that repeat the line go with it, if it is forgotten or corrected."""
        self.result.quotes.append(self.turn.memory.id_for(line.event))
        return self.say(situation, **values)

    def fit_to_say(self, passages: Iterable[Passage]) -> Iterator[Passage]:
        is_fit = fit_for(self.turn, self.player.id)
        return (each for each in passages if is_fit(each.text, each.words))

    def give_passages(self, passages: Iterable[Passage]) -> bool:
        return bool(chosen := tuple(passages)) and self.give(answer_from(self.turn, chosen))

    def give(self, answer: Answer) -> bool:
        """A memory that it rests on may have blurred; or, for a late reply, have been corrected or lost."""
        turn = self.turn
        held = [turn.known(each) for each in answer.memories]
        if answer.origin in ("told", "lore"):
            memory, *others = held
            if memory is None or None in others:
                return False
            told = (
                "told_loosely"
                if answer.score < UNSURE_BELOW
                else "told_now"
                if memory.tier in VISIT
                else "told"
            )
            situation = "lore" if answer.origin == "lore" else told
            option = Option(memory, situation, answer.score, asked=True, words=answer.words)
            if self._mode == "verbatim" and answer.origin == "told":
                option = replace(option, situation="asked", words=None)
            if not self.tell_one([option]):
                return False
        else:
            self.result.lines.append(SpokenLine(text=answer.words, delay=0))
            code = "fact" if answer.origin == "fact" else f"knows_{answer.origin}"
            self.because(code, next((each.event for each in held if each), None))
        self.result.quotes += [each for each in answer.memories if each not in self.result.quotes]
        self.spoke_of += answer.about
        self.focus = replace(self.focus, is_own=answer.origin in ("life", "want"))
        self.passages += answer.marks
        return True

    def say_in_care(self, need: str) -> None:
        acts = self.last.reading.acts if self.last else ()
        particular = (f"care.{need}_{act}" for act in acts)
        self.say(next(filter(self.picker.has, particular), f"care.{need}"))
        self.said_in_care.append(self.result.lines[-1])
        self.result.is_scripted = True
        self.help = worlds_help(self.turn, self.player.id, need) or self.help
        if need == "danger" and self.help is None:
            self.help = self.picker.pick(
                "care.help" + "_for_minors" * self.turn.is_minor(self.player.id)
            ).text

    def say_one_of(self, texts: Sequence[str]) -> bool:
        """A stage's words, to which no small talk is added."""
        if line := self.picker.one_of(texts):
            self.result.lines.append(line)
            self.result.is_scripted = True
        return line is not None

    def because(self, code: str, event: str | None = None, **values: object) -> None:
        self.result.reasons.append(self.turn.reason(code, event, **values))

    def moment(self, situation: Situation) -> Moment:
        return Moment(self.turn, self.bond, self.result.manner, situation, heard=self.last)

    def say_designed(self, moment: Moment, unless: tuple[str, ...] = ()) -> bool:
        if line := self.picker.designed(moment, unless, self.dealings):
            self.result.lines.append(SpokenLine(id=line.id, text=line.text, delay=0))
            self.dealings = spending(self.turn, self.dealings, line)
        return line is not None

    def tell_one(self, options: Iterable[Option]) -> bool:
        """The first that the rules of telling allow, beside what this reply has told already."""
        accounts = ((option, option.memory.account) for option in options)
        decent = [option for option, told in accounts if self.taboos.allow(told.text, told.object, told.kind)]
        by_id = {option.memory.id: option for option in reversed(decent)}
        candidates = [Candidate(option.memory, option.asked) for option in reversed(by_id.values())]
        allowed = select(
            self.turn.memory, candidates, self._mode, self._rapport.last_told, already=self._told
        )
        # A reply to several lines might yet turn to something clear, which would rule a trace out.
        allowed = [each for each in allowed if each.clarity != "trace" or not self._answers_several]
        if allowed and not any(each.clarity == "trace" for each in self._told):
            self._tell(by_id[allowed[0].memory.id], allowed[0])
            return True
        return False

    def move_focus(self, about: tuple[str, ...]) -> None:
        """`about` is what the line was about. A thing that the reply only mentions does not displace that."""
        turn, focus = self.turn, self.focus
        named = (*self.spoke_of, *named_in(turn, turn.teller.joined(each.text for each in self.result.lines)))
        has_a_thing = any(map(turn.description_of, about))
        added = (each for each in named if not (has_a_thing and turn.description_of(each)))
        self.result.about = tuple(dict.fromkeys((*about, *added)))[:MOST_SUBJECTS]
        moved_on = bool(self.passages or self._told)
        subjects = self.result.about or (() if moved_on else focus.subjects)
        if subjects or self.passages or self.dealings.focus:
            said = (*(each for each in focus.said if each not in self.passages), *self.passages)[
                -PASSAGES_KEPT:
            ]
            stays = focus.is_on_it and not moved_on and subjects[:1] == focus.subjects[:1]
            self.dealings = replace(
                self.dealings,
                focus=Focus(turn.now, subjects, said, bool(self.passages) or stays, focus.is_own),
            )

    def take_note(self) -> None:
        told = {each.memory.id: self.turn.now for each in self._told}
        self.turn.records.put(
            replace(
                self._rapport,
                used=self.picker.used,
                last_told={key: at for key, at in self._rapport.last_told.items() if key not in told} | told,
                awaiting=tuple(told),
            )
        )
        clarities = [each.clarity for each in self._told]
        self.result.telling = Telling(
            mode=self._mode,
            clear=clarities.count("clear"),
            fuzzy=clarities.count("fuzzy"),
            trace=clarities.count("trace"),
            highest_retention=max((round(each.retention, 3) for each in self._told), default=None),
        )

    def _tell(self, option: Option, told: Told) -> None:
        turn, teller, memory, cue = self.turn, self.teller, told.memory, self.last.text if self.last else ""
        account = memory.account
        if told.clarity == "clear":
            when = age_of(turn.language, turn.memory, memory)
            is_theirs = account.who == self.player.id and memory.has_line
            situation = "outdated" if memory.status == "superseded" and is_theirs else option.situation
            situation = "outdated_words" if situation == "outdated" and option.words else situation
            if is_theirs:
                account = replace(account, target=None)
            elif account.text and not (account.actor or memory.has_line):
                account = replace(account, text=self._as_clause(account.text))
            what, detail = teller.learned(account, memory.source), account.object or account.place
            what = option.words or what
            if memory.source.chain and situation in _DATED:
                # The time is that of the deed, not of the telling.
                dated = phrase(turn.language, "account.dated", what=teller.clause(account), when=when)
                what, situation = teller.as_told(dated, memory.source, account), "hearsay"
            if memory.hold.founding and account.who == turn.id:
                situation = "founding"
            self.say(f"memory.{situation}", what=what, when=when, detail=detail, words=account.text)
            if memory.source.confidence < SURE_FROM and situation == "hearsay":
                self.say("only_talk")
        elif told.clarity == "fuzzy":
            self.say("memory.fuzzy", what=topic_of(teller, memory, colour_of(turn), cue))
        else:
            self.say("memory.trace")
        if told.clarity != "trace" and (living := outlived(turn, memory)):
            self.say("alive_after_all", who=teller.name_of(living))
        self._told.append(told)
        self.result.quotes.append(memory.id)
        self.result.players.update(memory.access.players)
        self.result.recalled.append(hit(turn, memory, option.score, told.clarity, cue))
        self.because("recalled", memory.event, clarity=teller.word(told.clarity))

    def _as_clause(self, sentence: str) -> str:
        opening = sentence.partition(" ")[0]
        is_a_name = named_in(self.turn, opening) or self.turn.players_named(opening)
        return sentence if is_a_name else mid_sentence(sentence)
