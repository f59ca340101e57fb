import re

import pytest
from anki.collection import Collection
from hypothesis import given
from hypothesis import strategies as st

from hardway.markup import TextFormat, cloze, plain, render
from hardway.markup.templates import (
    Side,
    cloze_ordinals,
    fill,
    makes_card,
    typed_field,
)

HTML = TextFormat.HTML
PICTURE = "0123456789abcdef" * 2 + ".png"


@pytest.fixture(scope="module")
def anki(tmp_path_factory):
    collection = Collection(str(tmp_path_factory.mktemp("anki") / "oracle.anki2"))
    yield collection
    collection.close()


def anki_cards(anki, kind, values, front=None, back=None):
    """The fields, the templates and the cards that Anki makes of them."""
    model = anki.models.copy(anki.models.by_name(kind))
    if front:
        model["tmpls"][-1].update(qfmt=front, afmt=back)
        anki.models.update_dict(model)
    note = anki.new_note(anki.models.get(model["id"]))
    note.fields[: len(values)] = values
    note.tags = ["verbs"]
    anki.add_note(note, 1)
    return dict(note.items(), Tags="verbs", Deck="Default"), model["tmpls"], note.cards()


def assert_same_text(card, template, fields):
    front = fill(template["qfmt"], fields, HTML, ordinal=card.ord + 1)
    back = fill(template["afmt"], fields, HTML, ordinal=card.ord + 1, side=Side.BACK, front=front)
    for ours, theirs in [(front, card.question()), (back, card.answer())]:
        assert plain(ours, HTML).split() == plain(theirs, HTML).split()


@pytest.mark.parametrize("back", ["<i>to</i> eat", "", " <br> "])
@pytest.mark.parametrize(
    "front",
    [
        "{{Front}} {{#Back}}has {{ Back }}{{/Back}}{{^Back}}none{{#Front}}!{{/Front}}{{/Back}}",
        "{{kanji:Front}} / {{kana:Front}} / {{furigana:Front}}",
        "{{Front}} {{text:Back}} {{Tags}} {{Deck}} <!-- {{Back}} -->",
    ],
)
def test_templates_agree_with_anki(anki, front, back):
    values = ["ご 飯[はん]を 食[た]べる", back]
    fields, [template], [card] = anki_cards(
        anki, "Basic", values, front, "{{FrontSide}}<hr>{{Back}}"
    )
    assert_same_text(card, template, fields)


@pytest.mark.parametrize(
    "text",
    [
        "{{c1::Paris::city}} is in {{c3::France}}, as is {{c1::Lyon}}",
        "{{c1::a {{c2::b::inner}} c::outer}} d",
        "{{c1::one<br>two\nthree}} {{c2::a::b::c}}",
        r"\(x = {{c1::\frac{1}{2} }} + {{c2::y}}\)",
        "{{c1::if (x) {}} y {{c2::z}}",
        "{{c1,2::both}} {{c2::second}}",
    ],
)
def test_clozes_agree_with_anki(anki, text):
    front = "{{cloze:Text}} / {{cloze-only:Text}} {{#c2}}second{{/c2}}"
    fields, [template], cards = anki_cards(anki, "Cloze", [text], front, front)
    assert cloze_ordinals(front, fields) == sorted(card.ord + 1 for card in cards)
    for card in cards:
        assert_same_text(card, template, fields)


@pytest.mark.parametrize("wanted", ["y", "", "<br>"])
def test_an_optional_card_is_made_when_anki_makes_it(anki, wanted):
    fields, templates, cards = anki_cards(
        anki, "Basic (optional reversed card)", ["a", "b", wanted]
    )
    made = [number for number, each in enumerate(templates) if makes_card(each["qfmt"], fields)]
    assert made == [card.ord for card in cards]


def test_fixed_text_and_special_fields_make_no_card():
    assert not makes_card("Say {{Front}} {{Deck}}", {"Front": "", "Deck": "French"})
    assert not makes_card("{{cloze:Text}}", {"Text": "{{c1::a}}"}, ordinal=2)


def test_a_typed_answer_is_kept_off_the_front():
    fields, template = {"Front": "2+2", "Back": "**four**"}, "{{Front}}{{type:Back}}"
    assert fill(template, fields) == "2+2"
    assert fill(template, fields, side=Side.BACK) == "2+2<strong>four</strong>"
    assert typed_field(template, fields) == "**four**"
    assert typed_field("{{Front}}", fields) == ""
    assert typed_field("{{type:cloze:T}}", {"T": "{{c1::a}} {{c2::b}}"}, ordinal=2) == "b"


def test_hints_fold_away_and_readings_become_ruby():
    html = fill("{{hint:Clue}}{{hint:None}}{{furigana:Word}}", {"Clue": "pet", "Word": "猫[ねこ]"})
    assert html == (
        '<details class="m-hint"><summary>Clue</summary>pet</details>'
        "<ruby><rb>猫</rb><rt>ねこ</rt></ruby>"
    )


def test_markdown_looks_the_same_on_a_card():
    text = f"$a_1$ x^2 <b> ![p]({PICTURE})\n\n  1\n+ 2\n\n|a|\n|-:|\n|`\\(b\\)`|\n\n$\\bad$"
    assert fill("{{Front}}", {"Front": text}) == render(text)


@pytest.mark.parametrize(
    ("text", "revealed"),
    [
        (r"$\frac{{{c1::7^{2}}}}{3}$", '<mrow class="m-cloze"><msup><mn>7</mn>'),
        ("x^{{c1::7}}", '<sup><span class="m-cloze">7</span></sup>'),
        ("```\nx = {{c1::7}}\n```", '<code>x = <span class="m-cloze">7</span>'),
        ("{{c1::- one\n- and 7}}", '<li><span class="m-cloze">and 7</span></li>'),
        ("{{c1::**7**\n\nb}}", '<p><span class="m-cloze">b</span></p>'),
        ("{{c1::$7$}}", '<span class="m-cloze"><math'),
    ],
)
def test_a_cloze_can_be_anywhere_and_its_front_holds_no_answer(text, revealed):
    assert "7" not in fill("{{cloze:Text}}", {"Text": text})
    assert revealed in fill("{{cloze:Text}}", {"Text": text}, side=Side.BACK)


@given(st.lists(st.sampled_from(["{{c1::", "{{c2::", "}}", "{", "}", "::", "a", " "])).map("".join))
def test_marking_a_cloze_changes_no_text(text):
    for ordinal in (1, 2):
        assert re.sub("[\ufdd0\ufdd1]", "", cloze.marked(text, ordinal)) == cloze.revealed(text)


def test_image_occlusion_in_ankis_own_template(anki):
    shapes = (
        "{{c1::image-occlusion:rect:left=.1:top=.2:width=.3:height=.4:oi=1}}<br>"
        "{{c2::image-occlusion:ellipse:left=.5:top=.5:rx=.1:ry=.2:oi=1}}<br>"
        "{{c3::image-occlusion:polygon:left=.5:top=0:points=0,0 .2,0 0,.2}}<br>"
        r"{{c0::image-occlusion:text:left=0:top=0:text=a\:b<}}"
    )
    fields, [template], cards = anki_cards(
        anki, "Image Occlusion", [shapes, f"<img src={PICTURE}>"]
    )
    assert cloze_ordinals(template["qfmt"], fields) == [card.ord + 1 for card in cards] == [1, 2, 3]
    front = fill(template["qfmt"], fields, HTML, ordinal=1)
    back = fill(template["afmt"], fields, HTML, ordinal=3, side=Side.BACK)
    assert '<rect class="m-mask-asked" x="0.1" y="0.2" width="0.3" height="0.4">' in front
    assert '<ellipse class="m-mask" cx="0.6" cy="0.7" rx="0.1" ry="0.2">' in front
    assert ">a:b&lt;</text>" in front
    assert "polygon" not in front
    assert '<polygon class="m-mask-lifted" points="0.5,0 0.7,0 0.5,0.2">' in back
    assert plain(back, HTML) == "a:b<"


@pytest.mark.parametrize("template", ["{{text:Nope}}", "{{#Front}}", "{{/Front}}"])
def test_a_faulty_template_still_shows(template):
    assert fill(template + "{{Front}}", {"Front": "a"}) == "a"
