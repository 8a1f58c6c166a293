"""Guessing the encoding of text that is not UTF-8, from as little as a word.

Each language has a code page and a rough model of its letters. The guess is the code page under
which the words are likeliest. Costs are minus the logarithms of probabilities.
"""

import codecs
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from itertools import pairwise

# Each language's letters that are not ASCII, the commonest first. The first page wins a tie.
# Windows-1257 is absent, since Dutch and Spanish would be taken for Baltic.
_ALPHABETS = {
    "cp1252": (
        "éèàêçôîâùûïëœ",
        "äüöß",
        "óíáéñúü",
        "ãçéáíóõêúâôà",
        "àèòùìé",
        "äöåøæé",
        "íáóúæöéðþý",
    ),
    "cp1250": ("łęąóżśćńź", "íáěéžýřčšůúňťď", "áíýčéžšúľťňôďäó", "éáöóőüíúű", "čšžćđ", "ăşţîâ"),
    "cp1251": ("оеаинтсрвлкмдпуяыьгзбчйхжшюціщэфъїєёјњљћђ",),
    "cp1253": ("αοιετνσρηπκμλυςάίέόγδήωχύθφβώξζψϊ",),
    "cp1254": ("ıüşçğöİâî",),
    "cp1255": ("יוהלמתארבנשדקעחםפסכגטצןזףךץ",),
    "cp1256": ("اليمونرتبةدعسفكقهأحجشطصإخزىغضثذئءظآؤپچگ",),
}
# The few thousand characters that everyday text keeps to: a standard, and their range in it.
_IDEOGRAPHS = {
    "cp932": ("shift_jis", b"\x88\x9f", b"\x98\x72"),
    "gb18030": ("gb2312", b"\xb0\xa1", b"\xd7\xf9"),
    "big5hkscs": ("big5", b"\xa4\x40", b"\xc6\x7e"),
}
_COMMONEST = (
    "的一是不否有人男女性年中大高低病血名期度正常分日本症生"
    "无别龄数号类阴阳国無別齡齢數號類陰陽國値時間診断"
)
_LATIN = ("cp1252", "cp1250", "cp1254")
CODE_PAGES = (*_ALPHABETS, "cp949", *_IDEOGRAPHS)

_MARKS = "µ°€£±²³×–—‘’“”„…«»§·½¼¾®©ºª¿¡№،؛؟\xa0、。・（），：％～℃≥≤μ\u3000"
_ASCII, _UNIT, _MARK, _RARE, _STRANGE = 3.0, 5.0, 7.0, 12.0, 16.0
_ACCENT = 2.5  # Latin scripts are mostly ASCII
_SWITCH = 6.0  # of script within a word, or to a capital
_FOREIGN = 0.5  # a small Latin letter, where the script is another
_WESTERN = 1.0  # in favour of the commonest code page
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, if a file's first bytes are in either. Tables hold plenty of ASCII."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        text = head.decode(encoding, "replace")[:-1]
        is_plain = not re.search("[\0-\x08\x0e-\x19\ufffd]", text)
        if is_plain and 10 * len(text.encode("ascii", "ignore")) > len(text):
            return encoding
    return None


def likeliest_code_page(cells: Collection[bytes], pages: Collection[str] = CODE_PAGES) -> str:
    def cost(page: str) -> float:
        text = " ".join(cell.decode(page, "replace") for cell in cells)
        counts = Counter(text)
        letters = min(sum(n * model(each) for each, n in counts.items()) for model in _models(page))
        switches = sum(n for pair, n in Counter(pairwise(text)).items() if _is_switch(*pair))
        n_foreign = 0 if page in _LATIN else len(re.findall("[a-z]", text))
        return letters + _SWITCH * switches + _FOREIGN * n_foreign - _WESTERN * (page == "cp1252")

    return min(pages, key=cost)


def _models(page: str) -> Iterator[Callable[[str], float]]:
    for alphabet in _ALPHABETS.get(page, ()):
        yield partial(_cost, partial(_in_alphabet, alphabet))
    if page in _IDEOGRAPHS:
        yield partial(_cost, partial(_as_ideograph, page))
    if page == "cp949":
        yield partial(_cost, _as_hangul)


def _cost(model: Callable[[str], float | None], character: str) -> float:
    if character.isascii():
        return _ASCII
    if character in _MARKS:
        return _UNIT if character in "µ°" else _MARK
    return model(character) or (_RARE if _script(character) == "LATIN" else _STRANGE)


def _in_alphabet(alphabet: str, character: str) -> float | None:
    if (rank := alphabet.find(character if character == "İ" else character.lower())) < 0:
        return None
    cost = 2.2 + rank / 9 + character.isupper()
    return cost + _ACCENT if _script(alphabet[0]) == "LATIN" else cost


def _as_ideograph(page: str, character: str) -> float | None:
    standard, first, last = _IDEOGRAPHS[page]
    if character in _COMMONEST or (page == "cp932" and "ぁ" <= character <= "ー"):
        return 5.0
    return 8.5 if first <= character.encode(standard, "replace") <= last else None


def _as_hangul(character: str) -> float | None:
    """Most syllables have a plain consonant and vowel, and end in one of a few ways."""
    if not "가" <= character <= "힣" or len(character.encode("euc_kr")) > 2:
        return None
    parts = unicodedata.name(character).split()[-1]
    is_plain = re.fullmatch("(?:[GNDRMBSJCKTPH])?(?:A|EO|O|U|EU|I|AE|E|YEO)(?:[GNLMB]|NG)?", parts)
    return 6.0 if is_plain else 10.0


def _is_switch(first: str, second: str) -> bool:
    if first.isascii() and second.isascii():
        return False
    scripts = {_script(first), _script(second)}
    is_mixed = len(scripts) == 2 and "LATIN" in scripts and "" not in scripts
    return is_mixed or (first.islower() and second.isupper())


@cache
def _script(character: str) -> str:
    is_letter = character.isalpha() and character not in _MARKS
    return unicodedata.name(character, "?").split()[0] if is_letter else ""
