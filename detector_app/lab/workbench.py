"""The lab's three commands for one language."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from detector_app.engine.check import Engine
from detector_app.errors import AppError
from detector_app.files import write_atomically
from detector_app.lab import left_out
from detector_app.lab.cache import CachedModels
from detector_app.lab.calibration import make_profile
from detector_app.lab.dataset import load_dataset
from detector_app.lab.examples import gather_examples
from detector_app.lab.final_test import final_test
from detector_app.lab.observations import Keys, Observation, observe
from detector_app.lab.training import Training, cross_train
from detector_app.signals import style
from detector_app.signals.style_head import head_path, load_head
from detector_app.verdict.profile import load_profile, profile_path


class Workbench:
    """Reads labelled texts from `corpus`, and keeps heads and profiles in `trained`."""

    def __init__(self, corpus: Sequence[Path], language: str, trained: Path, models: CachedModels) -> None:
        self.language, self._trained, self._models = language, trained, models
        self._dataset = load_dataset(corpus, language)

    def train(self) -> Path:
        path = head_path(self._trained, self.language)
        write_atomically(path, self._training.head().to_bytes())
        return path

    def calibrate(self) -> Path:
        path = profile_path(self._trained, self.language)
        write_atomically(path, make_profile(self.language, *self._observed).model_dump_json().encode() + b"\n")
        return path

    def accuracy(self) -> Iterator[str]:
        """Markdown."""
        profile = load_profile(self._trained, self.language)
        if profile is None or not profile.knows(self._style_key):
            raise AppError("not_trained", self.language)
        yield from final_test(Engine(self._models, self._trained), self._dataset)
        yield from left_out.by_maker(profile, self._training)
        yield from left_out.katfish(self._training.examples)
        yield from left_out.by_writer(profile, self._training)
        yield from left_out.endpoint_gain(*self._observed)
        yield from left_out.carry_over(profile, self._training, self._dataset, self._models)
        yield from left_out.parts_of_the_head(self._training)

    @cached_property
    def _training(self) -> Training:
        return cross_train(gather_examples(self.language, self._dataset.development, self._models))

    @cached_property
    def _style_key(self) -> str:
        if head_path(self._trained, self.language).exists():
            head = load_head(self._trained, self.language)
            if head.encoder == self._models.encoder().fingerprint:
                return style.key(head)
        raise AppError("not_trained", self.language)

    @cached_property
    def _observed(self) -> tuple[list[Observation], Keys]:
        key = self._style_key
        return observe(self._dataset, self._training.left_out_styles(), key, self._models)
