"""The options of extraction, validated once and shared by the commands and the flows."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Method = Literal["default", "paper"]
RenderMode = Literal["auto", "never", "always"]
Clusterer = Literal["kmeans", "complete", "single", "ward", "average", "spectral"]


class Options(BaseModel):
    """Immutable, and strict about names, so that a typing error is never ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class GeneticSettings(Options):
    """The search over feature masks. Names and defaults are the paper's."""

    cxpb: float = Field(default=0.10, ge=0, le=1)
    mutpb: float = Field(default=0.04, ge=0, le=1)
    ngen: int = Field(default=10, ge=0)
    psize: int = Field(default=10, ge=2)
    mu: float = Field(default=0.5, gt=0, le=1)
    lambda_: float = Field(default=0.9, gt=0, alias="lambda")
    es: int = Field(default=3, ge=1)
    clusterer: Clusterer = "kmeans"
    seed: int = 0


class Settings(Options):
    """How the pages of one site are read."""

    method: Method = "default"
    render: RenderMode = "auto"
    chromium: str | None = None
    keep_hidden: bool = False
    genetic: GeneticSettings = GeneticSettings()
