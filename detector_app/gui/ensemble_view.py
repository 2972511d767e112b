"""Paper 1's ensemble: its own reading, and the passages on which its two signals disagree most."""

from collections.abc import Iterable

from detector_app.engine.ensemble import disagreements
from detector_app.engine.result import Result
from detector_app.gui.text_view import Run, TextView, look, marked
from detector_app.gui.theme import colours
from detector_app.gui.widgets import label
from detector_app.text.spans import without
from detector_app.wording.catalogue import Wording
from detector_app.wording.ensemble import disagreement_words, ensemble_words


class EnsembleView(TextView):
    def __init__(self, say: Wording) -> None:
        super().__init__(say)
        self.reading = label()
        self.column.insertWidget(0, label(say("ensemble.title"), "heading"))
        self.column.insertWidget(1, self.reading)

    def content(self, result: Result) -> tuple[str, Iterable[Run]]:
        self.reading.setText(ensemble_words(self.say, result))
        essay, marks = result.essay, []
        for found in disagreements(result):
            form = look(colours().people_tint, underline=True)
            form.setToolTip(disagreement_words(self.say, found))
            marks += [(part, form) for part in without(essay.passages[found.passage].span, essay.left_out)]
        return (self.say("ensemble.marked"), marked(essay.original, marks)) if marks else ("", ())
