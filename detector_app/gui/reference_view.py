"""The endpoint's own answer to the assignment, with the closest sentences paired."""

from collections.abc import Iterable

from detector_app.engine.result import Result
from detector_app.gui.text_view import Run, TextView, look, marked
from detector_app.gui.theme import colours
from detector_app.signals.base import Signal
from detector_app.signals.reference import Reference
from detector_app.wording.results import absence_words


class ReferenceView(TextView):
    def content(self, result: Result) -> tuple[str, Iterable[Run]]:
        say, reading, endpoint = self.say, result.judged(Signal.REFERENCE), result.endpoint
        if not (isinstance(reading, Reference) and endpoint and (made := endpoint.generations) and made.reference):
            return absence_words(say, result, Signal.REFERENCE), ()
        bold, muted, tinted = look(bold=True), look(colour=colours().muted), look(colours().people_tint)
        runs = [
            (say("reference.inferred" if made.assignment_inferred else "reference.given"), bold),
            (f"\n{made.assignment}\n\n", look()),
            (say("reference.closest") + "\n", bold),
        ]
        for pair in reading.closest:
            runs += [
                (f"{say('reference.essay')}: ", muted),
                (pair.essay.of(result.essay.original) + "\n", look()),
            ]
            runs += [
                (f"{say('reference.answer')}: ", muted),
                (pair.answer.of(made.reference), tinted),
                ("\n\n", look()),
            ]
        runs.append((say("reference.answer") + "\n", bold))
        runs += marked(made.reference, [(pair.answer, tinted) for pair in reading.closest])
        return say("reference.caption", model=endpoint.model), runs
