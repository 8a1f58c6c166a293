"""Which of a table's values may be kept in a run folder or a report, which people pass on."""

import re
from collections.abc import Sequence

from clfzoo.data.audit.identifiers import named_like_id
from clfzoo.data.columns.names import name_words

MIN_HOLDERS = 5  # a value that fewer rows, or subjects, hold could point to one of them

_CONTACT = re.compile(
    r"\b(?:zip|zipcode|postcode|postal|passport|(?:tele)?phone (?:no|number)"
    r"|dob|birth ?(?:date|day)|date of birth)\b|^(?:(?:tele)?phone|tel|mobile)$"
)
# These count only for a column of text: `doctor_visits` is a number.
_NAME = re.compile(
    r"\b(?:(?:sur|first|last|fore|full|nick|user|maiden|family|given|vor|nach|familien)?names?"
    r"|initials|pr[eé]nom|nom|nombre|apellidos?|nome|cognome|naam|address|street|e ?mail"
    r"|doctor|physician|surgeon|clinician|consultant|nurse|gp|kin)\b"
)
_WORDS = re.compile(r"[^\W\d_]+(?:(?:[.,]? |['’.-])[^\W\d_]+){1,4}\.?")
_EMAIL = re.compile(r"[^\s@]+@[^\s@]+")
_MIN_PEOPLE = 5
_ANSWERS = 2  # as in a column `has_phone` or `saw_doctor`


def may_identify(name: str, values: Sequence[str], n_distinct: int) -> bool:
    """Whether a column seems to name people, by its own name or by its nominal `values`."""
    n_people, words = sum(map(_is_like_a_person, values)), " ".join(name_words(name))
    if n_distinct <= _ANSWERS and not n_people:
        return False
    if named_like_id(name) or _CONTACT.search(words) or (values and _NAME.search(words)):
        return True
    return n_people >= max(_MIN_PEOPLE, 0.8 * len(values))


def _is_like_a_person(value: str) -> bool:
    """As `Anna Smith`, `SMITH, Anna`, `Dr. de Witt` and an e-mail address are."""
    if len(words := value.split()) == 1:
        return bool(_EMAIL.fullmatch(value))
    return bool(_WORDS.fullmatch(value)) and words[0][0].isupper() and words[-1][0].isupper()
