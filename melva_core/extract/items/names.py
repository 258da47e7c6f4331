"""Tells the names in a byline."""

import re

from melva_core.extract.items.vocabulary import AND, AUTHOR, BY, NOBODY, PARTICLES, ROLE

_APART = re.compile(r"\s*[,;、，/]\s*")
_AND = re.compile(rf" (?:{'|'.join(AND)}) ")
_TAIL = re.compile(
    r" [-–—·•|] |\s*[|｜(（]|(?<=\S) (?:on|am|le|el|il|em|op|for|für|in|at|en) (?=\d|$)| (?:for|für) "
)
_UNSPACED_NAME = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2,4}")
_NO_NAME = re.compile(r"//|^[/#]|^www\.|\S@|\{\{|^[\W\d]*$")
_MARKS = " :：/／|｜·•,;-–—"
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


def stated_names(text: str) -> list[str]:
    """The names in a value of metadata. It is taken whole unless it plainly lists several, or adds a role."""
    if len(text) > _LONGEST or _NO_NAME.search(text) or text.lower() in NOBODY:
        return []
    rest = after_label(text)
    # "Di Maria" and "Von Trapp" are names.
    if rest and (text.split()[0].lower() not in PARTICLES or text[0].islower() or len(rest.split()) > 1):
        text = rest
    return _listed(text) or [str(text)]


def shown_names(text: str) -> list[str]:
    """The names that a text begins with. Only what has the shape of a name counts."""
    text = _TAIL.split(re.split(r"\d", text, maxsplit=1)[0] + "0", maxsplit=1)[0].strip(_MARKS + "0")
    if len(text) > _LONGEST or _NO_NAME.search(text) or text.lower() in NOBODY:
        return []
    text = _without_role(text)
    return _listed(text) or ([text] if is_name(text, least=1) else [])


def is_name(text: str, least: int = 2) -> bool:
    """Whether it has a few words, none of them in lower case but particles."""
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
    return all(fits) and held[-1] not in PARTICLES and not ROLE.search(text)


def _listed(text: str) -> list[str]:
    """The full names up to the first part that is none, as in "Ann Lee and Bo Ek, staff writers"."""
    names: list[str] = []
    for part in _APART.split(text):
        joined = [_without_role(each) for each in _AND.split(f" {part}") if each.strip()]
        if joined and all(map(is_name, joined)):
            names += joined
        elif is_name(part):
            names.append(part)
        else:
            break
    return names


def _without_role(text: str) -> str:
    """Korean and Japanese put it after the name, with no comma."""
    role = ROLE.search(text)
    is_suffix = role and role.end() == len(text) and role[0] > "\u3000"
    return (text[: role.start()] if role and is_suffix else text).strip()
