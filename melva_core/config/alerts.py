"""An `[alerts.NAME]` of `melva.toml`."""

from pydantic import Field, field_validator

from melva_core.settings import Options


class Alert(Options):
    view: str = Field(min_length=1)  # A typed view, or a topic.
    when: str | None = Field(default=None, min_length=1)  # SQL over its `diff`. None asks for every change.
    notify_env: str

    @field_validator("notify_env")
    @classmethod
    def _name_of_variable(cls, name: str) -> str:
        if not (name.isascii() and name.isidentifier()):
            raise ValueError("give the name of an environment variable, such as ALERT_URL, not its value")
        return name
