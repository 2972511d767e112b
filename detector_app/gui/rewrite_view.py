"""The endpoint's rewrite, as a diff."""

from collections.abc import Iterable

from detector_app.engine.result import Result
from detector_app.gui.text_view import Run, TextView, look
from detector_app.gui.theme import colours
from detector_app.signals.base import Signal
from detector_app.wording.evidence import Mark, rewrites_of, word_diff
from detector_app.wording.results import absence_words


class RewriteView(TextView):
    def content(self, result: Result) -> tuple[str, Iterable[Run]]:
        rewrites = rewrites_of(result)
        if not (result.endpoint and rewrites):
            return absence_words(self.say, result, Signal.REGENERATION), ()
        looks = {
            Mark.PLAIN: look(),
            Mark.MUTED: look(colour=colours().muted),
            Mark.REMOVED: look(colour=colours().muted, struck=True),
            Mark.ADDED: look(colours().people_tint, underline=True),
        }
        runs = (run for rewrite in rewrites for run in (*word_diff(self.say, rewrite), ("\n\n", Mark.PLAIN)))
        return self.say("rewrite.caption", model=result.endpoint.model), ((text, looks[mark]) for text, mark in runs)
