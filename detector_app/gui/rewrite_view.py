"""The endpoint's rewrite, as a diff."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from detector_app.engine.result import Result
from detector_app.gui.text_view import Run, TextView, look
from detector_app.gui.theme import colours
from detector_app.llm.generate import Rewrite
from detector_app.signals.base import Signal


class RewriteView(TextView):
    def content(self, result: Result) -> tuple[str, Iterable[Run]]:
        endpoint = result.endpoint
        if not (endpoint and endpoint.generations and any(endpoint.generations.rewrites)):
            return self.say(f"not_counted.{result.why_not_counted(result.judged(Signal.REGENERATION))}"), ()
        runs = (run for rewrite in endpoint.generations.rewrites for run in self._diff(rewrite))
        return self.say("rewrite.caption", model=endpoint.model), runs

    def _diff(self, rewrite: Rewrite | None) -> Iterator[Run]:
        if rewrite is None:
            yield self.say("rewrite.missing"), look(colour=colours().muted)
        else:
            old, new = rewrite.source.split(), rewrite.first.split()
            removed, added = (
                look(colour=colours().muted, struck=True),
                look(colours().people_tint, underline=True),
            )
            for change, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
                for words, form in (
                    [(old[i:j], look())] if change == "equal" else [(old[i:j], removed), (new[k:m], added)]
                ):
                    if words:
                        yield from ((" ".join(words), form), (" ", look()))
        yield "\n\n", look()
