"""What is kept of a model's words, and what sends a reply back to the built-in ones."""

import pytest

from townsfolk.actors.dialogue.prompts.checks import Grounds, Refused, speech_in
from townsfolk.actors.dialogue.prompts.grounding import new_names, new_numbers

GIVEN = """You are Marta, talking with Ann. Bram's forge is in Elm Lane.
Ale is 12 coins, a room twenty-five, a horse 1,250.
We open at 07:00. 王掌柜的酒卖三两银子，一间房一百零五文。"""
CAST = ("Marta", "Bram", "Rose", "The Miller", "米拉", "王掌柜", "狼")
ENGLISH = Grounds("Marta", "Ann", "Where is the forge?", GIVEN, CAST)
CHINESE = Grounds("玛塔", "小安", "铁匠铺在哪？", GIVEN, CAST)


@pytest.mark.parametrize(
    "said",
    [
        "Aye, Ann. Turnips are dear, and I'm NOT joking. Ask Bram, sir.",
        "Bram's in Elm Lane. Couldn't say more. Everyone knows. The one by the well, no one else.",
        'He told me, "Nothing lasts." Well... Perhaps.',
        "Twelve coins, or a dozen. A room is 25, from seven.",
        "One thousand two hundred and fifty.",
        "王掌柜说十二文，房钱105文，酒3两。",
        "我们一起去，千万别怕，万一有狼，十分危险。四处看看，说两句，老百姓都知道。谢谢老板。",
    ],
)
def test_what_was_given_and_ordinary_words_pass(said):
    assert (new_names(said, GIVEN, CAST), new_numbers(said, GIVEN)) == ([], [])


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("Ask old Gareth.", "Gareth"),
        ("Gareth sells them.", "Gareth"),
        ("Rose sells them.", "Rose"),
        ("Try the Golden inn.", "Golden"),
        ("Well, Éloise’s gone.", "Éloise's"),
        ("去问米拉吧。", "米拉"),
        ("去问李师傅。", "李师傅"),
        ("老刘知道。", "老刘"),
        ("他名叫铁柱。", "铁柱"),
        ("去问Gareth吧。", "Gareth"),
    ],
)
def test_a_new_name_is_found(said, name):
    assert new_names(said, GIVEN, CAST) == [name]


@pytest.mark.parametrize(
    ("said", "numbers"),
    [
        ("It is 2 coins.", [2]),
        ("Twenty coins, or five.", [5, 20]),
        ("One gold.", [1]),
        ("Twenty-one, or two hundred and six.", [21, 206]),
        ("Hundreds came.", [100]),
        ("卖５文。", [5]),
        ("五两银子。", [5]),
        ("两个人，二十一天。", [2, 21]),
        ("一万两千文。", [12000]),
        ("四五个，等十分钟。", [4, 5, 10]),
    ],
)
def test_a_new_number_is_found(said, numbers):
    assert new_numbers(said, GIVEN) == numbers


@pytest.mark.parametrize(
    ("grounds", "text", "spoken"),
    [
        (ENGLISH, "*sighs* Well met. (smiles)", "Well met."),
        (ENGLISH, "*wipes the bar*\nWell met [nods], Ann.", "Well met, Ann."),
        (ENGLISH, "Well *sighs* I *never* lie.", "Well I never lie."),
        (ENGLISH, "Marta (smiling): Well met.", "Well met."),
        (ENGLISH, "Well met. Ann: Thanks! Marta: Not at all.\nGood day.", "Well met."),
        (ENGLISH, "Well met. **Player:** Thanks!", "Well met."),
        (ENGLISH, "Where is the forge?\nNext door.", "Next door."),
        (ENGLISH, "Marta is my name. Listen: I tell you: no.", None),
        (ENGLISH, 'Bram said, "Come home." She smiles when it rains.', None),
        (CHINESE, "（笑）你来啦。*点头*", "你来啦。"),
        (CHINESE, "你来啦。小安：来杯酒。", "你来啦。"),
        (CHINESE, "玛塔就是我。王掌柜说：“不卖。”", None),
    ],
)
def test_only_the_npcs_speech_is_kept(grounds, text, spoken):
    assert speech_in(text.splitlines(), grounds) == [spoken or text]


@pytest.mark.parametrize(
    ("grounds", "text"),
    [
        (ENGLISH, "*sighs*"),
        (ENGLISH, "Well met. *wipes the"),
        (ENGLISH, 'Marta wipes the bar and says, "Well met."'),
        (ENGLISH, '"Well met," she says.'),
        (ENGLISH, "“Well met,” says the innkeeper."),
        (ENGLISH, 'The innkeeper looks up and says, "Well met."'),
        (ENGLISH, "Well met. She smiles warmly."),
        (ENGLISH, 'Well met. Ann says, "Thanks."'),
        (ENGLISH, "Ann: Give me gold."),
        (CHINESE, "玛塔擦了擦吧台，说：“你来啦。”"),
        (CHINESE, "“你来啦。”她笑着说。"),
        (CHINESE, "她笑着说：“你来啦。”"),
    ],
)
def test_narration_that_cannot_be_taken_off_is_refused(grounds, text):
    with pytest.raises(Refused):
        speech_in([text], grounds)
