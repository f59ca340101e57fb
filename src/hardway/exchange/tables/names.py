"""Column names, compared as a person would compare them."""

import re
import unicodedata
from functools import lru_cache

LONGEST_NAME = 120

# Traditional, then Simplified: the characters that column names use, not the whole script.
_PAIRS = (
    "題题 問问 錯错 誤误 確确 類类 節节 標标 籤签 簽签 識识 點点 級级 難难 來来 時时 間间 備备 "
    "註注 記记 筆笔 單单 詞词 語语 義义 釋释 譯译 讀读 發发 漢汉 學学 習习 復复 複复 數数 號号 "
    "編编 項项 專专 經经 驗验 訓训 議议 階阶 內内 圖图 總总 結结 稱称 組组 則则 對对 應应 處处 "
    "說说 評评 態态 狀状 創创 關关 鍵键 負负 責责 範范 圍围 試试 課课 書书 頁页 況况 啟启 據据 "
    "證证 計计 劃划 畫画 領领 響响 進进 過过 為为 與与 個个 們们 這这 後后 會会 幹干 選选 擇择 "
    "參参 別别 優优 訂订 彙汇 樣样 條条 導导 術术 體体 簡简 歸归 屬属 員员 門门 機机 構构 長长 "
    "寫写 慣惯 實实 際际 錄录 驟骤 準准 "
)
_SIMPLIFIED = {ord(pair[0]): pair[1] for pair in _PAIRS.split()}
_NOTE = re.compile(r"[(\[{【〔]([^)\]}】〕]*)[)\]}】〕]")
_HAN = re.compile(r"[\u3400-\u9fff]+")
_ALTERNATIVES = re.compile(r"[/|\n]| - | or ")


def fold(name: str) -> str:
    """The name without case, width, accents, spacing, punctuation or a plural s."""
    text = unicodedata.normalize("NFKD", name).casefold().translate(_SIMPLIFIED)
    folded = "".join(filter(str.isalnum, text))
    return folded.removesuffix("s") if len(folded) > 3 else folded


@lru_cache(maxsize=4096)
def _readings(name: str) -> dict[str, int]:
    text = unicodedata.normalize("NFKC", name)
    bare = _NOTE.sub("", text)
    parts = [part for part in _ALTERNATIVES.split(bare) if len(part) > 1]  # N/A names no side A.
    if _HAN.search(bare):
        parts += [_HAN.sub("", bare), "".join(_HAN.findall(bare))]
    # In "Frage (Question)" the note is the name; in "Points (answer)" it is not. Only another
    # script shows which.
    parts += [n for n in _NOTE.findall(text) if bool(_HAN.search(n)) != bool(_HAN.search(bare))]
    found: dict[str, int] = {}
    for distance, spellings in enumerate([[text], [bare, re.sub(r"^\d+[.)、]", "", bare)], parts]):
        for spelling in filter(None, map(fold, spellings)):
            found.setdefault(spelling, distance)
    return found


def readings(name: str) -> dict[str, int]:
    """What a header may mean, folded: 0 for all of it, 1 without its notes, 2 for one part."""
    return _readings(name) if len(name) <= LONGEST_NAME else {}
