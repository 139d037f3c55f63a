"""The stand-ins for names in character cards and their chats."""

import re

_CHARACTER = re.compile(r"\{\{\s*char\s*\}\}|<(?:bot|char)>", re.IGNORECASE)
_USER = re.compile(r"\{\{\s*user\s*\}\}|<user>", re.IGNORECASE)
_COMMENT = re.compile(r"\{\{(?://|comment:|hidden_key:)[^{}]*\}\}", re.IGNORECASE)
_CHOICE = re.compile(r"\{\{(?:random|pick)::?([^{}]*)\}\}", re.IGNORECASE)
_ANY = re.compile(r"\{\{\w[^{}]{0,40}\}\}")


def filled(text: str, character: str, user: str) -> str:
    """A choice at random becomes its first, so that importing again gives the same."""
    text = _USER.sub(lambda _: user, _CHARACTER.sub(lambda _: character, _COMMENT.sub("", text)))
    text = _CHOICE.sub(
        lambda choice: re.split("::" if "::" in choice[1] else ",", choice[1])[0].strip(), text
    )
    return "\n".join(text.splitlines()).strip()


def macros_in(text: str) -> set[str]:
    return set(_ANY.findall(text))
