"""Fetches a model's files from the Hugging Face hub, going on from where an earlier try stopped."""

import ssl
from collections.abc import Callable
from contextlib import closing
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING

from detector_app.background import in_background, result_of
from detector_app.cancel import CancelToken
from detector_app.errors import AppError
from detector_app.models.registry import Kind, ModelSpec

if TYPE_CHECKING:
    import httpx2

WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")
_EMBEDDER_FILES = (
    "modules.json",
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    "tokenizer_config.json",
)
_CHUNK = 1 << 18

Progress = Callable[[int, int], None]


def download(spec: ModelSpec, folder: Path, cancel: CancelToken, progress: Progress) -> None:
    """`progress` is told the bytes of the weights that have arrived, and their total."""
    if not spec.downloadable:
        raise AppError("no_tokenizer_json", spec.name)
    import httpx2
    import huggingface_hub
    import truststore

    trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # The hub's own client cannot be cancelled, and starts a broken download again from nothing.
    with httpx2.Client(verify=trust, follow_redirects=True, timeout=60) as client:

        def fetch(name: str, report: Progress = lambda done, total: None) -> bool:
            url = huggingface_hub.hf_hub_url(spec.repository, name, revision=spec.revision)
            try:
                return _fetch(client, url, folder / name, cancel, report)
            except httpx2.HTTPError as error:
                raise AppError("download_failed", spec.name) from error

        small = ("config.json", "tokenizer.json", *(_EMBEDDER_FILES if spec.kind is Kind.EMBEDDER else ()))
        if not (all(map(fetch, small)) and any(fetch(name, progress) for name in WEIGHT_FILES)):
            raise AppError("download_refused", spec.name)


def _fetch(client: "httpx2.Client", url: str, path: Path, cancel: CancelToken, progress: Progress) -> bool:
    """False if the hub does not give the file."""
    if path.exists():
        return True
    part = path.with_name(path.name + ".part")
    part.parent.mkdir(parents=True, exist_ok=True)
    # The last byte is asked for again, so that the range is valid even when all of them have arrived.
    done = max(part.stat().st_size - 1, 0) if part.exists() else 0
    headers = {"Range": f"bytes={done}-", "Accept-Encoding": "identity"} if done else {}
    request = client.build_request("GET", url, headers=headers)
    with closing(result_of(in_background(lambda: client.send(request, stream=True)), cancel)) as response:
        if response.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
            return False
        response.raise_for_status()
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            done = 0
        total = done + int(response.headers.get("Content-Length", 0))
        with part.open("ab") as file:
            file.truncate(done)
            chunks = response.iter_bytes(_CHUNK)
            while chunk := result_of(in_background(lambda: next(chunks, b"")), cancel):
                done += file.write(chunk)
                progress(done, max(done, total))
    part.replace(path)
    return True
