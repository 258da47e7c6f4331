"""Tells the names in a byline."""

import re
from itertools import takewhile

from melva_core.extract.items.vocabulary import AND, AUTHOR, BY, NOBODY, PARTICLES, POST, ROLE
from melva_core.values.lexicon import Phrases, listed

_LABEL = Phrases("byline.by", "byline.author")
_DEGREE = re.compile(r"(?:[A-Z][a-z]{0,2}[.-]?){2,7}®?|[JS]r\.?")  # As in "PhD", "M.Sc." and "RD".
_APART = re.compile(r"\s*[,;、，/]\s*")
_AND = re.compile(rf" (?:{'|'.join(AND)}) ")
_BEFORE_DATE, _FOR = ("|".join(listed(f"byline.{key}")) for key in ("before_date", "for"))
_TAIL = re.compile(rf" [-–—·•|] |\s*[|｜(（]|(?<=\S) (?:{_BEFORE_DATE}|{_FOR}) (?=\d|$)| (?:{_FOR}) ")
_UNSPACED_NAME = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2,4}")
_NO_NAME = re.compile(r"//|^[/#]|^www\.|\S@|\{\{|^[\W\d]*$")
_MARKS = " :：/／|｜·•,;-–—"
_UNSPACED, _HANGUL = "\u3000", "\uac00"  # Where those scripts begin.
_LONGEST = 300


def after_label(text: str) -> str | None:
    """What follows "By" or "Author:", which may be nothing. None if the text begins otherwise."""
    text = text.lstrip(_MARKS + "(（【")
    for labels in (BY, AUTHOR):
        if (label := labels.search(text[:24])) and label.start() == 0:
            rest = text[label.end() :]
            if labels is BY or not rest or rest.lstrip()[:1] in ":：/／|｜":
                return rest.strip(_MARKS + ")）】")
    return None


def split_at_label(text: str) -> tuple[str, str]:
    """A line up to the end of such a label anywhere in it, and the rest. With no label, all is the rest."""
    if _LABEL.search(text):
        for gap in re.finditer(r"^|[\s|｜·•(（【]+", text):
            if (rest := after_label(text[gap.end() :])) is not None:
                return text[: text.rindex(rest)] if rest else text, rest
    return "", text.lstrip(_MARKS)


def by_role(text: str) -> list[str]:
    """The names by a word for reporter, which is how Chinese, Japanese and Korean sign."""
    if not (role := ROLE.search(text)) or role[0] < _UNSPACED:
        return []
    after = _APART.split(text[role.end() :].strip(_MARKS + ")）】").replace(" ", ","))
    before = text[: role.start()].split()[-1:]
    names = (
        after
        if text[role.end() :][:1] in (" ", "：") and role[0] < _HANGUL
        else before
        if role[0] >= _HANGUL
        else []
    )
    return list(takewhile(_UNSPACED_NAME.fullmatch, names))


def stated_names(text: str) -> list[str]:
    """The names in a value of metadata. It is taken whole unless it plainly lists several, or adds a role."""
    if len(text) > _LONGEST or _NO_NAME.search(text) or text.lower() in NOBODY:
        return []
    rest = after_label(text)
    # "Di Maria" and "Von Trapp" are names.
    if rest and (text.split()[0].lower() not in PARTICLES or text[0].islower() or len(rest.split()) > 1):
        text = rest
    return _listed(text) or [str(text)]


def shown_names(text: str, is_marked: bool = False) -> list[str]:
    """The names that a text begins with. They need the shape of a name, or if marked as one, of a user's."""
    if is_marked and re.fullmatch(r"[a-z][a-z_.]{2,19}", text) and text not in NOBODY:
        return [text]
    text = _TAIL.split(re.split(r"\d", text, maxsplit=1)[0] + "0", maxsplit=1)[0].strip(_MARKS + "0")
    if len(text) > _LONGEST or _NO_NAME.search(text) or text.lower() in NOBODY:
        return []
    text = _without_role(text)
    lead = " ".join(takewhile(lambda word: not word.islower(), text.split()))  # Of "Ann Lee on behalf of".
    return _listed(text) or ([text] if is_name(text, least=1) else _listed(lead))


def is_name(text: str, least: int = 2) -> bool:
    """Whether it has a few words, none of them in lower case but particles between the others."""
    held = text.split()
    if _UNSPACED_NAME.fullmatch(text):
        return True
    if (
        not least <= len(held) <= 5
        or len(text) > (40 if len(held) > 1 else 20)
        or re.search(r"[:：!?。，]", text)
    ):
        return False
    fits = (
        word in PARTICLES or (word[0].isalpha() and (word != word.lower() or word == word.upper()))
        for word in held
    )
    return all(fits) and {held[0], held[-1]}.isdisjoint(PARTICLES) and not ROLE.search(text)


def _listed(text: str) -> list[str]:
    """The full names in "Ann Lee, PhD, and Bo Ek, staff writers". After a post, only "and" leads to more."""
    names: list[str] = []
    is_open = True
    for part in _APART.split(text):
        first, *further = (_without_role(each) for each in _AND.split(f" {part}"))
        if names and (not first or _DEGREE.fullmatch(first)):
            joined = further
        elif names and (not is_open or POST.search(first) or not is_name(first)):
            is_open, joined = False, []
        else:
            joined = [first, *further]
        if all(map(is_name, joined)):
            names += [each for each in joined if not (names and POST.search(each))]
        elif is_name(part):
            names.append(part)
        else:
            break
    return names


def _without_role(text: str) -> str:
    """Korean and Japanese put it after the name, with no comma."""
    role = ROLE.search(text)
    is_suffix = role and role.end() == len(text) and role[0] > _UNSPACED
    return (text[: role.start()] if role and is_suffix else text).strip()
