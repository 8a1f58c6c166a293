"""Users' text as plain text in Markdown and LaTeX."""

import re
import unicodedata

_MARKDOWN = re.compile(r"[\\`*_\[\]|~$^{}]|:(?=//)|(?<=www)\.|(?<=\w)@")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})

_LATEX = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    # A row that starts with one of these would otherwise be an option of the \\ before it.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "–": "--",
    "†": r"$^\dagger$",
}
# What pdfLaTeX can set without a package.
_LETTERS = "ßæÆøØłŁœŒı"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text).translate(_ENTITIES)


def latex_text(text: str) -> str:
    pieces = unicodedata.normalize("NFC", text).split("--")
    return "-{}-{}".join("".join(map(_latex_character, piece)) for piece in pieces)


def _latex_character(character: str) -> str:
    if character.isascii() or character in _LATEX or character in _LETTERS:
        return _LATEX.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    if character < "\u0180" and parts[0].isascii() and parts[-1] in _ACCENTS:
        return character
    # XeLaTeX and LuaLaTeX take any character. pdfLaTeX would stop, so it prints the code point.
    return rf"\ifdefined\Umathchar{{{character}}}\else{{[U+{ord(character):04X}]}}\fi{{}}"
