"""The Korean profile of an installer that holds KoBART."""

from pathlib import Path
from typing import cast

from detector_app.lab.cache import CachedModels
from detector_app.lab.workbench import Workbench
from detector_app.models.inference import Scorer
from detector_app.models.registry import KOBART_BASE
from detector_app.paths import home_dir
from host import tell


class _WithKobart(CachedModels):
    """The lab calibrates the scorer that everyone has. Everyone with this installer has KoBART."""

    def scorers(self, language: str) -> list[Scorer]:
        return [cast(Scorer, self.load(KOBART_BASE))]


def calibrate(models: Path, resources: Path, corpus: list[Path]) -> None:
    """Replaces the profile in `resources`, for the style head that is there."""
    tell(f"Calibrating Korean with {KOBART_BASE.name}")
    Workbench(corpus, "ko", resources, _WithKobart(models, home_dir() / "features.sqlite")).calibrate()
