"""The essay with its flagged passages marked."""

from collections.abc import Iterable

from detector_app.engine.result import Result
from detector_app.gui.text_view import Run, TextView, look, marked
from detector_app.gui.theme import colours


class PassagesView(TextView):
    def subject(self, result: Result) -> object:
        return result.essay, result.verdict.flagged

    def content(self, result: Result) -> tuple[str, Iterable[Run]]:
        flagged = [(span, look(colours().machine_tint, underline=True)) for span in result.highlights]
        left_out = [(span, look(colours().window, colours().muted)) for span in result.essay.left_out]
        caption = self.say("passages.flagged" if flagged else "passages.none")
        return caption, marked(result.essay.original, flagged + left_out)
