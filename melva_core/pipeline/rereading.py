"""Which pages must be read again once a site's list templates have been decided."""

from collections.abc import Collection, Sequence

from melva_core.document.page import Page
from melva_core.extract.lists.stages import host_of
from melva_core.extract.lists.templates import ListTemplate, new_patterns


class ListRereading:
    """The pages were read with the `known` templates."""

    def __init__(self, templates: Sequence[ListTemplate], known: Sequence[ListTemplate]) -> None:
        self._readings = {template.reading for template in templates}
        self._new = [(each, each.reading) for each in new_patterns(templates, known)]

    @property
    def needs_markup(self) -> bool:
        return bool(self._new)

    def is_overturned(self, readings: Collection[str]) -> bool:
        """Whether a page with these readings has a list that its template reads otherwise."""
        return not self._readings.issuperset(readings)

    def may_gain(self, page: Page, readings: Collection[str]) -> bool:
        """Whether a new template may find what the page alone did not show, such as a lone card."""
        host = host_of(page.url)
        patterns = [new.pattern for new, reading in self._new if new.host == host and reading not in readings]
        html = page.html if patterns else ""
        return any(pattern.may_match(html) for pattern in patterns)
