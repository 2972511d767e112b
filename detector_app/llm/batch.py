"""Requests made a few at a time, which Cancel need not wait for."""

from collections.abc import Callable, Sequence

from detector_app.background import in_background, result_of
from detector_app.cancel import Cancelled, CancelToken
from detector_app.llm.client import LlmClient
from detector_app.llm.endpoint import ERROR_CODES, EndpointError
from detector_app.llm.prompts import Request
from detector_app.llm.replies import answer_in

CONCURRENCY = 4


class _Stop(CancelToken):
    """Set by the user's Cancel too, but stops only the batch."""

    def __init__(self, user: CancelToken) -> None:
        super().__init__()
        self._user = user

    @property
    def cancelled(self) -> bool:
        return super().cancelled or self._user.cancelled


class Batch:
    """Runs jobs that `ask`. After a final error nothing more is sent, though the cache still answers."""

    def __init__(self, client: LlmClient, cancel: CancelToken) -> None:
        self._client = client
        self._cancel = cancel
        self._stop = _Stop(cancel)
        self._errors: list[EndpointError] = []
        self._asked: list[Request | None] = []

    @property
    def error(self) -> EndpointError | None:
        """The most telling failure."""
        return min(self._errors, key=lambda error: ERROR_CODES.index(error.code), default=None)

    def ask(self, request: Request | None) -> str | None:
        """The answer, or None. No request stands for a step that an earlier failure has ruled out."""
        try:
            if request is not None:
                reply = self._client.complete(request.messages, request.max_tokens, self._stop)
                return answer_in(reply, request.source)
        except EndpointError as error:
            self._errors.append(error)
            if error.final:
                self._stop.cancel()
        except Cancelled:
            self._cancel.check()
        finally:
            self._asked.append(request)
        return None

    def run(self, jobs: Sequence[Callable[[], None]], progress: Callable[[int], None] = lambda done: None) -> None:
        """Block until the jobs are done. `progress` hears the number of finished steps on this thread."""
        waiting = iter(jobs)
        reported = None

        def work() -> None:
            for job in waiting:
                job()

        def report() -> None:
            nonlocal reported
            if (done := len(self._asked)) != reported:
                progress(reported := done)

        try:
            for worker in [in_background(work) for _ in range(CONCURRENCY)]:
                result_of(worker, self._cancel, report)
            report()
        finally:
            self._stop.cancel()
