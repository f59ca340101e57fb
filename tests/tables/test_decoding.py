import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardway.base.charsets import decode, read_file
from hardway.base.errors import HardwayError

WORD_LISTS = {
    "gbk": "题目,答案\n苹果,apple\n老师,teacher\n",
    "big5": "題目,答案\n蘋果,apple\n老師,teacher\n",
    "cp932": "問題,答え\n猫,ねこ\n日本語,\\frac~\n",
    "cp949": "사과,apple\n학교,school\n",
    "cp1250": "żółw,turtle\nksiążka,book\nłyżka,spoon\nmiłość,love\n",
    "cp1251": "кошка,cat\nсобака,dog\n",
    "cp1252": "élève,pupil\ngarçon,boy\nfenêtre,window\ncœur,heart\n",
    "cp1253": "θάλασσα,sea\nβιβλίο,book\nήλιος,sun\n",
    "cp1254": "öğrenci,student\nışık,light\nkardeş,sibling\n",
    "cp1255": "שלום,peace\nספר,book\nמים,water\n",
    "cp1256": "كتاب,book\nمدرسة,school\nماء,water\n",
    "mac-roman": "élève,pupil\ngarçon,boy\nfenêtre,window\nété,summer\nà côté,beside\n",
}


@pytest.mark.parametrize(("encoding", "text"), WORD_LISTS.items())
def test_a_short_word_list_shows_its_encoding(encoding, text):
    assert decode(text.encode(encoding)).text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_is_dropped(encoding):
    data = "\ufeff题\r\né\r".encode(encoding)
    assert decode(data).text == decode(data, encoding[:6]).text == "题\né\n"


@pytest.mark.parametrize("text", ["", "plain", "~{<:Ky~}", "+ZeVnLIqe-", "é"])
def test_ascii_is_utf8(text):
    assert decode(text.encode()) == (text, "UTF-8")


def test_the_only_accent_may_come_late():
    text = "plain,words\n" * 20_000 + "café,coffee\n"
    assert decode(text.encode()).text == decode(text.encode("cp1252")).text == text


def test_an_override_is_obeyed_or_refused():
    assert decode("żółw".encode("cp1250"), "windows-1250") == ("żółw", "WINDOWS-1250")
    with pytest.raises(HardwayError, match="Line 2 is not valid UTF-8"):
        decode(b"ok\ncaf\xe9\n", "utf8")
    with pytest.raises(HardwayError, match="No encoding is called base64"):
        decode(b"ok", "base64")


def test_utf8_that_was_cut_short_is_not_taken_for_another_encoding():
    with pytest.raises(HardwayError, match="Line 2"):
        decode("题目,答案\n苹果".encode()[:-1])


def test_binary_data_and_missing_files_get_a_sentence(tmp_path):
    with pytest.raises(HardwayError, match="does not hold text"):
        decode(bytes(range(256)) * 8)
    with pytest.raises(HardwayError, match="cannot be read"):
        read_file(tmp_path / "absent.md")


@given(st.binary(max_size=200))
def test_any_bytes_give_text_or_a_sentence(data):
    with contextlib.suppress(HardwayError):
        assert "\r" not in decode(data).text
