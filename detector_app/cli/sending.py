"""The endpoint of a command that sends texts."""

from detector_app.engine.service import Service
from detector_app.errors import AppError
from detector_app.llm.endpoint import Endpoint
from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording


def required_endpoint(settings: Settings) -> Endpoint:
    if endpoint := Service.chosen(settings):
        return endpoint
    raise AppError("no_endpoint")


def request_words(say: Wording, endpoint: Endpoint, requests: int) -> str:
    where = "sending.remote" if endpoint.leaves_machine else "sending.local"
    return f"{say(where, host=endpoint.host, model=endpoint.model)} {say('consent.requests', count=requests)}"
