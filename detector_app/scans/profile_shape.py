"""Format 1's JSON for a profile. Stored scans must go on opening: add fields only with defaults."""

from functools import lru_cache
from typing import Self

from detector_app.scans.shapes import Shape
from detector_app.verdict.profile import Band, Cloud, CloudPoint, Fusion, Profile, Term


class ProfileShape(Shape):
    """Stored once for all the results that were judged under it."""

    language: str
    min_length: int
    passage_threshold: float
    max_novelty: float
    fusions: list[tuple[dict[str, tuple[float, float]], list[tuple[int, float, float, tuple[float, ...]]]]]
    """Each signal's weight and centre; each band's least length, two thresholds, and people's scores."""
    clouds: list[tuple[str, str, list[tuple[bool, float, float]]]]
    """The signals across and up; whether a model wrote the text, and its place."""
    name: str = ""
    endpoint: str = ""

    @classmethod
    def of(cls, profile: Profile) -> Self:
        return cls(
            language=profile.language,
            min_length=profile.min_length,
            passage_threshold=profile.passage_threshold,
            max_novelty=profile.max_novelty,
            fusions=[
                (
                    {key: (term.weight, term.centre) for key, term in fusion.terms.items()},
                    [(band.min_length, band.unclear, band.likely_ai, band.human_scores) for band in fusion.bands],
                )
                for fusion in profile.fusions
            ],
            clouds=[(c.x_key, c.y_key, [(p.llm, p.x, p.y) for p in c.points]) for c in profile.clouds],
            name=profile.name,
            endpoint=profile.endpoint,
        )

    def restored(self) -> Profile:
        return Profile(
            language=self.language,
            min_length=self.min_length,
            passage_threshold=self.passage_threshold,
            max_novelty=self.max_novelty,
            fusions=tuple(
                Fusion(
                    terms={key: Term(weight=weight, centre=centre) for key, (weight, centre) in terms.items()},
                    bands=tuple(
                        Band(min_length=least, unclear=low, likely_ai=high, human_scores=scores)
                        for least, low, high, scores in bands
                    ),
                )
                for terms, bands in self.fusions
            ),
            clouds=tuple(
                Cloud(x_key=across, y_key=up, points=tuple(CloudPoint(llm=llm, x=x, y=y) for llm, x, y in points))
                for across, up, points in self.clouds
            ),
            name=self.name,
            endpoint=self.endpoint,
        )


@lru_cache(4)
def stored_profile(data: bytes) -> Profile:
    """It takes ten times as long to open as a result, and a class shares one or two."""
    return ProfileShape.unpacked(data).restored()
