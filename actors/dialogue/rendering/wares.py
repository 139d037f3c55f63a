"""Speaking of things that have a price."""

from townsfolk.actors.dialogue.answering.knowledge import listed, of_thing, price_of, the, things_at_hand
from townsfolk.actors.dialogue.policy.heard import Heard
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.model.messages import Answer
from townsfolk.actors.perception.focus import points_back

WARES_NAMED = 4


def is_a_price(speaker: Speaker, answer: Answer) -> bool:
    prices = (price_of(speaker.turn, thing) for thing in answer.about if answer.origin == "thing")
    return any(price is not None and str(price) in answer.words for price in prices)


def tell_prices(speaker: Speaker, line: Heard) -> bool:
    turn = speaker.turn
    priced = {thing: price for thing in line.about if (price := price_of(turn, thing)) is not None}
    for thing, price in priced.items():
        speaker.say("price", thing=the(turn, thing), price=price)
    if priced:
        speaker.because("knows_thing", line.event)
    is_unclear = not line.about and points_back(line.text, "price") and things_at_hand(turn)
    return bool(priced) or bool(is_unclear and not speaker.focus.is_on_it and speaker.say("which"))


def list_wares(speaker: Speaker, line: Heard) -> bool:
    """What all the world knows the price of is not for that reason this NPC's to sell, if it has its own."""
    turn = speaker.turn
    if named := [thing for thing in line.about if turn.description_of(thing)]:
        described = [each for each in speaker.fit_to_say(of_thing(turn, named[0])) if each.defines]
        return speaker.give_passages(described) | tell_prices(speaker, line)
    priced = [thing for thing in things_at_hand(turn) if price_of(turn, thing) is not None]
    own = [thing for thing in priced if (known := turn.description_of(thing)) and known.known_to]
    if wares := (own or priced)[:WARES_NAMED]:
        speaker.say("wares", things=listed(turn, (the(turn, thing) for thing in wares)))
        speaker.because("knows_thing", line.event)
        speaker.spoke_of += wares
    return bool(wares)


def sell(speaker: Speaker, line: Heard) -> bool:
    """Only the game hands anything over, so without an action the NPC does no more than name the price."""
    turn = speaker.turn
    priced = [(thing, price) for thing in line.about if (price := price_of(turn, thing)) is not None]
    for place, (thing, price) in enumerate(priced):
        situation = "price" if place else "sold" if speaker.result.action else "to_pay"
        speaker.say(situation, thing=the(turn, thing), price=price)
    return bool(priced) or speaker.say("request_granted" if speaker.result.action else "ordered")
