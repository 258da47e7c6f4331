"""Which of a site's steps are taken on which page."""

from collections.abc import Sequence

from melva_core.document.page import Page
from melva_core.settings import BrowserStep

Steps = Sequence[BrowserStep]


def fills_form(steps: Steps) -> bool:
    return any(step.field is not None for step in steps)


def steps_for(page: Page, steps: Steps) -> Steps:
    """Beyond the start pages, none from the first field to the click after the last, which sends the form."""
    fields = [at for at, step in enumerate(steps) if step.field is not None]
    if page.is_start or not fields:
        return steps
    sent = next((at for at in range(fields[-1], len(steps)) if steps[at].click is not None), fields[-1])
    return (*steps[: fields[0]], *steps[sent + 1 :])
