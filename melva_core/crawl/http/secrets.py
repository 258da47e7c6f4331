"""Masks a site's secrets in all that comes in, and puts them back into requests to the site itself."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote, unquote

from melva_core.crawl.http.escapes import occurrences
from melva_core.document.decode import page_encoding

MASK = "***"


class Secret(NamedTuple):
    value: str
    mask: str  # The bare `MASK` for one that is never put back.
    lead: str = ""  # If given, the value is masked only as a whole word after this text.

    def is_in(self, text: str) -> bool:
        return any(self.lead + form in text for form in (self.value, unquote(self.value)))


@dataclass(frozen=True, slots=True)
class Secrets:
    known: tuple[Secret, ...] = field(default=(), repr=False)

    def masked(self, text: str) -> str:
        if not self.known:
            return text
        # A cookie is often configured with its percent signs, and echoed without them.
        forms = {each.lead + form: each for each in self.known for form in (unquote(each.value), each.value)}
        parts: list[str] = []
        done = 0
        for start, end, form in sorted(occurrences(forms, text), key=lambda each: (each.start, -each.end)):
            secret = forms[form]
            if secret.lead and text[end : end + 1].isalnum():
                continue
            if start >= done:
                parts += text[done:start], secret.lead, secret.mask
            done = max(done, end)
        return "".join([*parts, text[done:]])

    def masked_bytes(self, data: bytes, content_type: str | None = None, url: str = "") -> bytes:
        """The same bytes but for the secrets, in whichever charset they are."""
        if not (self.known and data):
            return data
        codecs = ["utf-8", *(("utf-16-le", "utf-16-be") if b"\0" in data else ())]
        if not all(unquote(each.value).isascii() for each in self.known):  # Else the other charsets agree.
            codecs.append(page_encoding(data, content_type, url))
        for codec in dict.fromkeys(codecs):
            errors = "replace" if codec.startswith("utf-16") else "surrogateescape"
            text = data.decode(codec, errors)
            if (masked := self.masked(text)) != text:
                data = masked.encode(codec, errors)
        return data

    def restored(self, data: bytes, spell: Callable[[str], str] = str) -> bytes:
        """With each secret in place of its mask, as `spell` writes it."""
        for each in self.known:
            if each.mask != MASK:
                for mask in (each.mask, quote(each.mask)):
                    data = data.replace(mask.encode(), spell(each.value).encode())
        return data


def in_url(value: str) -> str:
    return quote(unquote(value), safe="")


def in_json(value: str) -> str:
    return json.dumps(value)[1:-1]
