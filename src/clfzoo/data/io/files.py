"""From a path to bytes, and from bytes to text."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from clfzoo.data.dataset import Finding
from clfzoo.data.limits import check_bytes
from clfzoo.data.notes import quoted
from clfzoo.errors import InputError, nearest

FORMATS = "clfzoo reads CSV, TSV, ARFF, Excel, Parquet, SPSS, Stata and SAS files."
# What unpacking raises for a damaged file.
DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)

_HEAD = 1 << 14  # bytes, which are enough to tell the format
_BLOCK = 1 << 24
_KEPT_UNSEEN = 1 << 27  # bytes of a compressed file, before it is known to be within the limit
_SIGNATURES = {
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh[1-9](?:1AY&SY|\x17rE8P)",
    "xz": rb"\xfd7zXZ\0",
    "zip": rb"PK(?:\x03\x04|\x05\x06)",
    "parquet": rb"PAR1",
    "xls": rb"\xd0\xcf\x11\xe0",
}
_DECOMPRESSORS: dict[str, Any] = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_WIDE_ENCODINGS = ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
# Windows-1257 is absent, since Dutch and Spanish would be taken for Baltic.
_CODE_PAGES = [
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "cp949", "gb18030", "big5hkscs"),
]
_CELL = re.compile(rb'[^,;\t\r\n"]+')
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def read_bytes(path: Path) -> bytes:
    """Return the file's content, decompressed."""
    try:
        check_bytes(path.stat().st_size)
        data = path.read_bytes()
    except FileNotFoundError as error:
        others = [other.name for other in path.parent.glob("*")]
        hint = nearest(path.name, others) or " Check the path."
        raise InputError(f"There is no file {str(path)!r}.{hint}") from error
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}. Name a file.") from error
    try:
        if decompressor := _DECOMPRESSORS.get(kind := kind_of(data)):
            return _drained(decompressor(io.BytesIO(data)))
        return _unzipped(data) if kind == "zip" else data
    except DAMAGE as e:
        raise InputError(f"Cannot decompress {path.name!r}: {e}. Get a fresh copy.") from e


def kind_of(data: bytes) -> str:
    """A format with a signature, `text` or `binary`. Each but text has a zero byte early on."""
    if b"\0" not in (head := data[:_HEAD]):
        return "text"
    known = (kind for kind, signature in _SIGNATURES.items() if re.match(signature, head))
    return next(known, None) or ("text" if _detected(head, _WIDE_ENCODINGS) else "binary")


def decoded(
    data: bytes, encoding: str | None = None, known: Collection[str] = ()
) -> tuple[str, tuple[Finding, ...]]:
    """Return the text, with `\\n` for line ends, and a finding if its encoding was a guess.

    `known` are the names and values of a model, which say more than a few new rows can.
    """
    is_binary = b"\0" in data[:_HEAD]
    if encoding is None and is_binary:
        encoding = _detected(data[:_HEAD], _WIDE_ENCODINGS)
    try:
        text = data.decode(encoding or "utf-8")
    except LookupError as error:
        raise InputError(
            f"--encoding: {quoted(encoding)} is unknown. Write it as in utf-8, cp1251 or gbk."
        ) from error
    except UnicodeError as error:
        if encoding is None and is_binary:
            raise InputError(
                f"The file is not text, nor a table in a known format. {FORMATS}"
            ) from error
        if encoding is None:
            guess, finding = _code_page(data, known)
            return decoded(data, guess)[0], (finding,)
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"Line {line} is not text in {encoding}. Name the right encoding with --encoding."
        ) from error
    if (zero := text.find("\0")) >= 0:
        line = text.count("\n", 0, zero) + 1
        raise InputError(f"Line {line} holds a zero byte (NUL), which is not text. {FORMATS}")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff").removesuffix("\x1a"), ()


def lines_of(text: str) -> Iterator[str]:
    """One at a time, each with its line end, and with no copy of the whole."""
    return (line[0] for line in _LINE.finditer(text))


def _detected(sample: bytes, encodings: Collection[str]) -> str | None:
    import chardet  # it takes longer to load than most tables take to read

    if not chardet.__version__.startswith("5."):
        return chardet.detect(
            sample, include_encodings=encodings, compat_names=False, no_match_encoding=None
        )["encoding"]
    # Colab's release 5 cannot be told which to consider, and is right only where it is sure.
    found = chardet.detect(sample, should_rename_legacy=True)
    name = found["confidence"] > 0.8 and codecs.lookup(str(found["encoding"])).name
    return next((each for each in encodings if name and each.startswith(name)), None)


def _code_page(data: bytes, known: Collection[str]) -> tuple[str, Finding]:
    """Judge by the cells that are not ASCII, each once. Digits and repeats mislead the guess."""
    lines = islice((line for line in io.BytesIO(data) if not line.isascii()), 5000)
    cells = [cell for cell in dict.fromkeys(_CELL.findall(b"".join(lines))) if not cell.isascii()]
    pages = [
        page
        for page in _CODE_PAGES
        if known and any(cell.decode(page, "replace").strip() in known for cell in cells)
    ] or _CODE_PAGES
    words = b"".join(cell + b" " for cell in cells if len(cell) > 1)  # one byte fits any code page
    encoding = (words and _detected(words, pages)) or pages[0]
    name = {"cp932": "Shift-JIS", "gb18030": "GBK (GB18030)", "big5hkscs": "Big5"}.get(
        encoding, encoding.replace("cp", "Windows-")
    )
    example = f", which gives {quoted(cells[0].decode(encoding, 'replace').strip())}"
    message = f"Read the text as {name}{example}. If wrong, use --encoding."
    return encoding, Finding("encoding", None, message, (example,))


def _unzipped(data: bytes) -> bytes:
    """Return an archive's one file, or a workbook as it is."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()))
        if _WORKBOOK_PARTS & set(archive.namelist()):
            return data
        names = [n for n in archive.namelist() if n[-1:] != "/" and not n.startswith("__MACOSX")]
        if len(names) != 1:
            raise InputError(f"The archive holds {len(names)} files. Unpack it, and name one.")
        return _drained(archive.open(names[0]))


def _drained(stream: Any) -> bytes:
    """A large one is measured first, so that one past the limit takes no memory."""
    with stream:
        if len(content := stream.read(_KEPT_UNSEEN)) < _KEPT_UNSEEN:
            check_bytes(len(content))
            return content
        del content
        while stream.read(_BLOCK):
            check_bytes(stream.tell())
        size = stream.tell()
        stream.seek(0)
        return stream.read(size)
