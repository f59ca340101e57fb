"""Answers in words. Each row is what was expected, then what the learner typed."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardway.grading import Verdict, judge, suggest_error_type

BLOOD = "Red blood cells (erythrocytes), which live about 120 days"
OSMOSIS = "The diffusion of water across a selectively permeable membrane"
VEINS = "Veins carry used blood back to the heart"
MEET = "あう\nto meet, to see"
AUNT = "āyí\nauntie; step-mother"


@pytest.mark.parametrize(
    ("expected", "typed"),
    [
        (BLOOD, "red blood cells"),
        (BLOOD, "erythrocytes"),
        (OSMOSIS, "diffusion of water across a membrane"),
        ("Sodium chloride (NaCl)", "NaCl"),
        ("The force that opposes motion is called friction.", "it's friction"),
        ("Nitrogen is the most abundant gas in the air.", "nitrogen"),
        ("False. Division is not commutative.", "false"),
        ("hydrogen and oxygen", "oxygen, hydrogen"),
        ("cannot be divided", "can't be divided"),
        ("World War II", "world war two"),
        ("Côte d'Ivoire", "cote divoire"),
        ("résumé", "resume"),
        ("Panamá", "panama"),
        ("música", "musica"),
        ("B", "B)"),
        ("The Nile is the longest river in Africa", "Nile"),
        ("パン", "ﾊﾟﾝ"),
        ("H₂SO₄", "h2so4"),
        ("Fe³⁺", "Fe3+"),
        ("ACD", "d, c and a"),
        ("B. Photosynthesis", "b"),
        ("这种现象叫做折射。", "是折射"),
        ("日本の首都は東京です。", "東京"),
        (MEET, "see"),
        (MEET, "to see, to meet"),
        (MEET, "あう"),
        (AUNT, "stepmother"),
        (AUNT, "a1yi2"),
        ("lǜ", "lv4"),
    ],
)
def test_the_same_answer_or_its_main_term_is_right(expected, typed):
    assert judge(expected, typed) is Verdict.RIGHT


@pytest.mark.parametrize(
    ("expected", "typed"),
    [
        (BLOOD, "not red blood cells"),
        (BLOOD, "white blood cells"),
        (BLOOD, ""),
        ("Water boils at 100 degrees at sea level", "water boils at 90 degrees at sea level"),
        ("mitosis", "mitosis or meiosis"),
        ("20% increase", "20% decrease"),
        ("C++", "C#"),
        ("H2SO4", "H2SO3"),
        ("B, A, D, C", "ABCD"),
        ("二氧化碳", "不是二氧化碳"),
        ("かぎ", "かき"),
        ("mǎi", "mai4"),
        ("shì", "shi"),
        ("tóufa", "toufa"),
        (MEET, "to eat"),
    ],
)
def test_a_contradiction_or_another_thing_is_wrong(expected, typed):
    assert judge(expected, typed) is Verdict.WRONG


@pytest.mark.parametrize(
    ("expected", "typed"),
    [
        (BLOOD, "blood"),
        (BLOOD, "120"),
        (BLOOD, "blood cells"),
        (OSMOSIS, "diffusion across a selectively permeable membrane"),
        (
            "White cells fight infection by making antibodies",
            "cells fight infection by making antibodies",
        ),
        ("The Normans defeated the Saxons", "The Saxons defeated the Normans"),
        ("Nitrogen is the most abundant gas in the air.", "the most abundant gas in the air"),
        ("protons, neutrons and electrons", "protons and electrons"),
        ("solid; liquid; gas", "solid"),
        ("Mercury\nVenus\nEarth", "Earth"),
        ("Mercury (planet)", "planet"),
        ("Canberra, not Sydney", "Sydney"),
        ("Vitamin A", "vitamin"),
        ("The femur is the longest bone", "the longest bone"),
        ("Niger", "Nigeria"),
        ("CO", "Co"),
        ("Aa", "AA"),
        ("Ca(OH)2", "CaOH2"),
        ("f'(x)", "f''(x)"),
        ("a == b", "a = b"),
        ("an hour", "a hour"),
        ("мой", "мои"),
        ("किताब", "कताब"),
        ("地球绕着太阳转", "太阳绕着地球转"),
        ("的确", "确"),
        ("万一", "11000"),
        (MEET, "to meet, to eat"),
        (AUNT, "mother"),
    ],
)
def test_a_part_or_a_look_alike_is_never_accepted(expected, typed):
    assert judge(expected, typed) is not Verdict.RIGHT


@pytest.mark.parametrize(("expected", "typed"), [("chlorophyll", "chlorophyl"), ("a cat", "cats")])
def test_a_likely_typing_slip_goes_to_the_learner(expected, typed):
    assert judge(expected, typed) is Verdict.UNSURE


@pytest.mark.parametrize(
    ("question", "expected", "typed", "is_right"),
    [
        ("ぴかぴか", "shiny, sparkling", "shiny", True),
        ("ぴかぴか", "shiny, sparkling", "sparkling, shiny", True),
        ("ぴかぴか", "shiny, sparkling", "shiny, dull", False),
        ("めったに", "rarely, not often (with a negative)", "rarely", True),
        ("めったに", "rarely, not often (with a negative)", "often", False),
        ("しおこしょう", "salt and pepper", "salt", False),
        ("すみません、えきは", "Excuse me, which way is it?", "excuse me", False),
        ("あめですね", "Well, it is raining.", "well", False),
        ("三原色", "red, yellow, blue", "red", False),
        ("What do veins do?", VEINS, "carry used blood back to the heart", True),
        ("Veins", VEINS, "they carry used blood back to the heart", True),
        ("What takes blood to the heart?", VEINS, "carry used blood back to the heart", False),
        ("Veins or arteries?", VEINS, "carry used blood back to the heart", False),
        ("What do veins do?", VEINS, "arteries carry used blood back to the heart", False),
    ],
)
def test_the_question_decides_what_may_be_left_out(question, expected, typed, is_right):
    assert (judge(expected, typed, question=question) is Verdict.RIGHT) is is_right


def test_a_deck_can_make_every_accent_count():
    assert judge("el año", "el ano") is Verdict.RIGHT
    assert judge("el año", "el ano", strict_accents=True) is Verdict.WRONG
    assert judge("el año", "El an\u0303o", strict_accents=True) is Verdict.RIGHT


@pytest.mark.parametrize(
    ("expected", "typed"),
    [
        *[("==", "="), ("===", "=="), ("=", "=="), ("`==`", "="), (":=", "="), ("!==", "!=")],
        *[("x == 5", "x = 5"), ("x = 4", "x == 4"), ("a === b", "a == b"), ("== (equality)", "=")],
        *[("a && b", "a & b"), ("!done", "done"), ("a ?? b", "a b"), ("std::vector", "std vector")],
        *[("a[0]", "a(0)"), ("...args", "args"), ("cd ..", "cd ."), ("n!", "n")],
    ],
)
def test_the_signs_of_code_count(expected, typed):
    assert judge(expected, typed) is Verdict.WRONG
    assert judge(expected, f" {expected.strip('`')}".replace(" == ", "==")) is Verdict.RIGHT


def test_a_power_in_code_may_not_be_the_one_of_maths():
    assert judge("2**3", "2^3") is judge("**", "^") is Verdict.UNSURE
    assert judge("2^3", "2**3") is Verdict.RIGHT


@pytest.mark.parametrize(
    ("expected", "typed"),
    [
        *[("día", "dia"), ("tú", "tu"), ("où", "ou"), ("là", "la"), ("qué", "que"), ("chá", "cha")],
        *[("líder", "lider"), ("sèche", "seche"), ("¿Cómo estás tú?", "como estas tu")],
    ],
)
def test_a_european_accent_is_no_tone(expected, typed):
    assert judge(expected, typed, question="a word") is Verdict.RIGHT
    assert judge(expected, typed, strict_accents=True) is Verdict.WRONG


@pytest.mark.parametrize(("expected", "typed"), [("dà", "dá"), ("bù", "bǔ"), ("hé", "hē")])
def test_another_tone_is_wrong_without_characters_on_the_card(expected, typed):
    assert judge(expected, typed, question="a word") is Verdict.WRONG


def test_characters_on_the_card_make_a_doubtful_word_pinyin():
    assert (
        judge("tú", "tu", question="图") is judge("dà\nbig", "da", question="大") is Verdict.WRONG
    )
    assert judge("día", "dia", question="天") is Verdict.RIGHT


texts = st.text("019x±π√^*/+-=<(),.:{}\\$% \nāé是的万あ", max_size=16).filter(str.strip)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(texts, texts)
def test_any_text_gets_a_verdict_and_matches_itself(expected, typed):
    assert judge(expected, f" {expected} ") is Verdict.RIGHT
    if judge(expected, typed) is Verdict.RIGHT:
        assert suggest_error_type(typed, expected) is None
