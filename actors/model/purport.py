"""What a line is after, and what it is about. The examples in tools/training/purport teach both."""

from typing import Literal, get_args

OwnQuestion = Literal[
    "name",
    "presence",
    "health",
    "about_self",
    "work",
    "wants",
    "fears",
    "secrets",
    "doing",
    "here",
    "hours",
    "lately",
    "family",
    "diary",
    "saying",
    "life",
    "taste",
    "confront",
]
"""About the hearer. `life` is any other fact of its life, and `confront` charges it with a crime."""
PlayersQuestion = Literal["my_name", "acquaintance", "about_me", "regard", "repute", "promises", "told"]
"""About the speaker. `told` is any other thing that they said or did."""
WorldQuestion = Literal[
    "describe", "character", "whereabouts", "price", "wares", "news", "errand", "advice", "culprit", "world"
]
"""`culprit` asks who did a crime, or what is known of one."""
FollowUp = Literal["source", "why", "more", "doubt", "again", "back", "may_ask"]
"""`again` did not catch it, and `back` is "and you?"."""
Remark = Literal[
    "buy",
    "favour",
    "haggle",
    "accept",
    "accuse",
    "speak_up",
    "decline",
    "sympathy",
    "well_wish",
    "laugh",
    "nod",
    "weather",
    "need",
    "tell_self",
    "tell_world",
    "comment",
    "grounds",
    "no_grounds",
    "nonsense",
    "other",
]
"""`accept` takes on a task, `accuse` names a culprit, and `speak_up` asks the hearer to tell someone else.
`grounds` is a reason that could bear on a request, and `no_grounds` a whim or a trifle."""
Move = Literal[OwnQuestion, PlayersQuestion, WorldQuestion, FollowUp, Remark]
MOVES: tuple[Move, ...] = get_args(Move)
REMARKS: frozenset[Move] = frozenset(get_args(Remark))
TRADING: tuple[Move, ...] = ("price", "buy", "haggle")

Detail = Literal["when", "where", "count", "cause"]
"""The kind of detail that a question asks for, or that a statement gives."""
Theme = Literal[
    "origin",
    "home",
    "age",
    "birthday",
    "name",
    "marriage",
    "children",
    "parents",
    "siblings",
    "friends",
    "pets",
    "work",
    "workplace",
    "schooling",
    "looks",
    "contact",
    "food",
    "drink",
    "money",
    "price",
    "pastime",
    "music",
    "stories",
    "travel",
    "health",
    "death",
    "war",
    "faith",
    "weather",
    "clothes",
    "weapons",
    "belongings",
    "crime",
    "danger",
    "rulers",
    "festival",
    "farming",
    "sea",
    "magic",
    "lodging",
    "likes",
    "dislikes",
    "feelings",
    "character",
    "material",
]
THEMES: tuple[Theme, ...] = get_args(Theme)
DETAILS: tuple[Detail, ...] = get_args(Detail)
MARKS: tuple[Theme | Detail, ...] = (*THEMES, *DETAILS)
