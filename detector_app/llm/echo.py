"""Does an endpoint really rewrite? One that echoes or edits lightly makes people look like machines."""

from dataclasses import dataclass
from functools import partial

from rapidfuzz import fuzz

from detector_app.cancel import CancelToken
from detector_app.llm import prompts
from detector_app.llm.batch import Batch
from detector_app.llm.client import LlmClient

_MIN_MENDED = 0.8
_MIN_KEPT = 0.75
_MAX_GROWTH = 1.5
_MAX_SIMILARITY = 80  # Of 100. Mending only the planted faults leaves 96 to 98; a full rewrite, 55 to 64.


@dataclass(frozen=True)
class Probe:
    """A clumsy text, the faults planted in it, and words that any faithful rewrite keeps."""

    text: str
    faults: tuple[str, ...]
    content: tuple[str, ...]

    def is_mended_by(self, rewrite: str) -> bool:
        rewrite = " ".join(rewrite.lower().split())
        mended = sum(fault.lower() not in rewrite for fault in self.faults) / len(self.faults)
        kept = sum(word.lower() in rewrite for word in self.content) / len(self.content)
        return (
            mended >= _MIN_MENDED
            and kept >= _MIN_KEPT
            and len(rewrite) <= _MAX_GROWTH * len(self.text)
            and fuzz.ratio(rewrite, self.text.lower()) <= _MAX_SIMILARITY
        )


def probes(language: str) -> list[Probe]:
    return [
        Probe(probe["text"], tuple(probe["faults"]), tuple(probe["content"]))
        for probe in prompts.wording(language)["probes"]
    ]


def echo_check(client: LlmClient, language: str, cancel: CancelToken) -> bool:
    """Whether the endpoint mends every built-in text. Raises `EndpointError` if it could not be asked."""
    batch = Batch(client, cancel)
    results: list[bool] = []

    def check(probe: Probe) -> None:
        rewrite = batch.ask(prompts.rewrite(language, probe.text))
        results.append(rewrite is not None and probe.is_mended_by(rewrite))

    batch.run([partial(check, probe) for probe in probes(language)])
    # A refusal or a reply that runs on tells of the model; any other failure tells nothing about it.
    if batch.error and batch.error.code not in ("endpoint_refused", "endpoint_cut_off"):
        raise batch.error
    return all(results)
