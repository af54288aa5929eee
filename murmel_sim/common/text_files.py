"""Read a typed file as text, whichever editor saved it."""

import codecs
from pathlib import Path

from murmel_sim.common.problems import InputError, Problem

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKED_ENCODINGS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, source: str, most_megabytes: int = 1) -> str:
    """The file's text with plain line ends. ``source`` names it in errors."""

    def refusal(message: str) -> InputError:
        return InputError(Problem(message, source=source))

    try:
        with path.open("rb") as file:
            data = file.read(most_megabytes * 10**6 + 1)
    except OSError as error:
        raise refusal(f"cannot be read: {error.strerror}") from None
    if len(data) > most_megabytes * 10**6:
        raise refusal(f"the file is larger than the limit of {most_megabytes} MB")
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    raise refusal("this is not a text file; save it as plain text in UTF-8")


def _likely_encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKED_ENCODINGS:
        if data.startswith(mark):
            return (encoding,)
    if data.count(0) > len(data) / 4:
        return ("utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le",)
    return ("utf-8", "cp1252")
