"""OpenAI-compatible servers on loopback: a scripted one, and a real one with a tiny model."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import pytest

from detector_app.llm.echo import probes
from detector_app.llm.endpoint import Endpoint
from detector_app.llm.prompts import LANGUAGES, wording

MODEL = "scripted-model"
REAL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PATIENCE = 300  # Seconds after which a test that would otherwise hang gives up.

# Model-written, like all the replies here: good rewrites of the echo check's texts, in their order.
MENDED = {
    "en": (
        "Last Saturday, my brother and I went to the library because we had difficult homework about "
        "volcanoes. It was very crowded, so we waited a long time, but luckily we finally got a computer.",
        "I think schools should have a garden, because children can learn how vegetables grow. It is also "
        "healthier, as it gets you out of the classroom. Sadly, my school has none, so I will ask "
        "the principal.",
        "My grandmother taught me to ride a bicycle when I was seven. At first I kept falling and hurt my "
        "knee, but she never gave up on me. Thanks to her, I ride well and cycle to school every day.",
    ),
    "ko": (
        "지난 토요일에 화산에 관한 숙제가 있어서 동생과 도서관에 갔다. 사람이 너무 많아 자리가 없어서 "
        "오랫동안 기다렸다. 어떻게 해야 할지 몰랐지만 다행히 마침내 컴퓨터를 쓸 수 있게 되었다.",
        "나는 학교에 텃밭이 있어야 한다고 생각한다. 채소가 자라는 과정을 배울 수 있고 건강에도 좋다. "
        "교실에만 있으면 안 되는데 밖에 나가지 않는다. 그래서 며칠 뒤 교장 선생님께 말씀드려 볼 것이다.",
        "할머니는 내가 일곱 살 때 자전거를 가르쳐 주셨다. 처음에는 자꾸 넘어져 무릎이 많이 아팠지만 할머니는 "
        "포기하지 않으셨다. 덕분에 금세 잘 타게 되었고 지금은 매일 자전거로 학교에 간다.",
    ),
    "vi": (
        "Thứ Bảy tuần trước, tôi cùng em trai đến thư viện để làm một bài tập khó về núi lửa. Thư viện đông kín "
        "chỗ nên chúng tôi phải đợi rất lâu, nhưng may là cuối cùng cũng được dùng máy tính.",
        "Tôi nghĩ trường học nên có vườn để học sinh biết cách trồng rau. Việc ra khỏi lớp cũng tốt cho sức khỏe. "
        "Tiếc là trường tôi chưa có, nên tôi sẽ hỏi hiệu trưởng.",
        "Bà dạy tôi đi xe đạp khi tôi lên bảy. Ban đầu tôi ngã liên tục, trầy cả đầu gối, nhưng bà không bỏ cuộc. "
        "Nhờ vậy giờ tôi đi rất giỏi và ngày nào cũng đạp xe đến trường.",
    ),
    "th": (
        "เมื่อวันเสาร์ที่แล้ว ฉันกับน้องไปห้องสมุดเพื่อทำการบ้านยาก ๆ เรื่องภูเขาไฟ คนแน่นจนไม่มีที่นั่ง เราจึงต้องรอนาน "
        "แต่โชคดีที่ได้ใช้คอมพิวเตอร์ในที่สุด",
        "ฉันคิดว่าโรงเรียนควรมีสวน เพราะนักเรียนจะได้สังเกตการเติบโตของผัก การได้ออกนอกห้องเรียนยังดีต่อสุขภาพ "
        "น่าเสียดายที่โรงเรียนของฉันไม่มี ฉันจึงจะไปถามผู้อำนวยการ",
        "ยายสอนฉันขี่จักรยานตอนเจ็ดขวบ แรก ๆ ฉันล้มบ่อยจนเข่าเป็นแผล แต่ยายไม่เคยยอมแพ้และให้กำลังใจเสมอ "
        "ตอนนี้ฉันจึงขี่เก่งและขี่ไปโรงเรียนทุกวัน",
    ),
    "id": (
        "Sabtu lalu, saya dan adik pergi ke perpustakaan untuk mengerjakan tugas sulit tentang gunung berapi. "
        "Karena sangat ramai, kami menunggu lama, tetapi untunglah akhirnya kami mendapat komputer.",
        "Menurut saya, sekolah perlu memiliki kebun agar siswa dapat belajar bagaimana sayur tumbuh. Kegiatan di "
        "luar kelas juga menyehatkan. Sayangnya sekolah saya belum punya, jadi saya akan bertanya kepada kepala "
        "sekolah.",
        "Nenek mengajari saya bersepeda saat saya berusia tujuh tahun. Awalnya saya sering jatuh hingga lutut "
        "sakit, tetapi beliau tidak menyerah. Kini saya mahir dan bersepeda ke sekolah setiap hari.",
    ),
}
ASSIGNMENT = {
    "en": "Write an essay about what school should teach.",
    "ko": "학교가 가르쳐야 할 것에 대해 쓰시오.",
    "vi": "Hãy viết về những điều nhà trường nên dạy.",
    "th": "จงเขียนเรียงความเรื่องสิ่งที่โรงเรียนควรสอน",
    "id": "Tulislah karangan tentang apa yang seharusnya diajarkan sekolah.",
}
PROSE = {
    "en": "Education shapes both individuals and society. It builds knowledge, encourages curiosity and "
    "prepares young people for change. Schools should therefore balance facts with practical skills. ",
    "ko": "교육은 개인과 사회를 함께 성장시킨다. 지식을 쌓게 하고 호기심을 키우며 변화에 대비하게 한다. "
    "따라서 학교는 지식과 실천을 균형 있게 가르쳐야 한다. ",
    "vi": "Giáo dục định hình cả cá nhân lẫn xã hội. Nó bồi đắp tri thức và giúp người trẻ sẵn sàng trước thay đổi. "
    "Vì vậy, nhà trường nên cân bằng giữa kiến thức và kỹ năng thực tế. ",
    "th": "การศึกษาหล่อหลอมทั้งบุคคลและสังคม ช่วยสร้างความรู้และเตรียมเยาวชนให้พร้อมรับการเปลี่ยนแปลง "
    "โรงเรียนจึงควรสอนทั้งความรู้และทักษะอย่างสมดุล ",
    "id": "Pendidikan membentuk individu dan masyarakat. Pendidikan membangun pengetahuan dan menyiapkan kaum muda "
    "menghadapi perubahan. Karena itu, sekolah perlu menyeimbangkan teori dan keterampilan. ",
}


@dataclass(frozen=True)
class Received:
    """A request as the server saw it. Header names are in lower case."""

    path: str
    headers: Mapping[str, str]
    body: Mapping[str, Any]

    @property
    def text(self) -> str:
        """The text that the request is about."""
        return self.body["messages"][-1]["content"].removeprefix("<text>\n").removesuffix("\n</text>")

    @property
    def language(self) -> str:
        return next((language for language in LANGUAGES if self._orders.endswith(wording(language)["rules"])), "en")

    @property
    def task(self) -> str:
        """`rewrite`, `continuation`, `assignment` or `reference`; empty for any other request."""
        tasks = wording(self.language)["tasks"].items()
        return next((task for task, orders in tasks if self._orders.startswith(orders.split("$")[0])), "")

    @property
    def _orders(self) -> str:
        return self.body["messages"][0]["content"] if self.body else ""


@dataclass(frozen=True)
class Reply:
    """`body` is sent as JSON, unless it is bytes."""

    body: object
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


Handler = Callable[[Received], Reply | str | Iterator[bytes]]
"""A string is a completion. Bytes go on the wire as they are, and then the connection is closed."""


def completion(content: object, finish_reason: str = "stop", **message: object) -> Reply:
    message = {"role": "assistant", "content": content, **message}
    return Reply({"choices": [{"index": 0, "finish_reason": finish_reason, "message": message}]})


def failure(status: int, message: str = "", **error: object) -> Reply:
    """An error in OpenAI's shape, which the SDK retries without delay if it retries it."""
    return Reply({"error": {"message": message, **error}}, status, {"retry-after-ms": "1"})


def competent(request: Received) -> Reply | str:
    """Passes the echo check, and changes every text that it rewrites."""
    if request.path.endswith("/models"):
        return Reply({"data": [{"id": MODEL}]})
    language = request.language
    match request.task:
        case "rewrite":
            mended = dict(zip((probe.text for probe in probes(language)), MENDED[language], strict=True))
            words = [word for index, word in enumerate(request.text.split()) if index % 9 != 4]
            return mended.get(request.text) or " ".join(["또한" if language == "ko" else "Indeed,", *words])
        case "continuation":
            return f"{request.text} {PROSE[language] * 2}"
        case "assignment":
            return ASSIGNMENT[language]
    return PROSE[language] * 6


def echoing(request: Received) -> Reply | str:
    """Fails the echo check."""
    return request.text if request.task == "rewrite" else competent(request)


class ScriptedServer(ThreadingHTTPServer):
    """A context manager that records `requests`. `handler` may be swapped."""

    request_queue_size = 64

    def __init__(self, handler: Handler = competent) -> None:
        super().__init__(("127.0.0.1", 0), _Exchange)
        self.handler = handler
        self.requests: list[Received] = []
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.endpoint = Endpoint(f"{self.origin}/v1", MODEL)
        self.holding = threading.Event()
        self.release = threading.Event()

    def hang(self, request: Received) -> Reply | str:
        """A handler that sets `holding`, and answers only once `release` is set."""
        self.holding.set()
        self.release.wait(PATIENCE)
        return competent(request)

    def drip(self, start: bytes, drop: bytes = b" ", seconds: float = 0.02) -> Iterator[bytes]:
        """A reply that never ends."""
        yield start
        while not self.release.wait(seconds):
            yield drop

    def __enter__(self) -> "ScriptedServer":
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.release.set()
        self.shutdown()
        self.server_close()


class _Exchange(BaseHTTPRequestHandler):
    server: ScriptedServer

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        request = Received(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.requests.append(request)
        reply = self.server.handler(request)
        with suppress(ConnectionError):  # The client may have given up.
            if isinstance(reply, Iterator):
                self.wfile.writelines(reply)
            else:
                self._send(completion(reply) if isinstance(reply, str) else reply)

    def _send(self, reply: Reply) -> None:
        payload = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        headers = {"content-type": "application/json", "content-length": str(len(payload)), **reply.headers}
        self.send_response(reply.status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST

    def log_message(self, format: str, *args: object) -> None:
        """Keep the tests' output clean."""


@contextmanager
def transformers_server() -> Iterator[Endpoint]:
    """`transformers serve` with a model too weak to give evidence."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    program = shutil.which("transformers", path=Path(sys.executable).parent)
    assert program, "transformers[serving] is not installed"
    command = [program, "serve", REAL_MODEL, "--host", "127.0.0.1", "--port", str(port), "--dtype", "float32"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | {"OMP_WAIT_POLICY": "PASSIVE"})
    try:
        _wait_until_listening(process, port)
        yield Endpoint(f"http://127.0.0.1:{port}/v1", REAL_MODEL)
    finally:
        process.terminate()
        process.wait()


def _wait_until_listening(process: subprocess.Popen[bytes], port: int) -> None:
    for _ in range(PATIENCE * 2):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        with suppress(subprocess.TimeoutExpired):
            pytest.fail(f"transformers serve ended with status {process.wait(0.5)}")
    pytest.fail("transformers serve did not start")


@pytest.fixture
def scripted_server() -> Iterator[ScriptedServer]:
    with ScriptedServer() as server:
        yield server


@pytest.fixture(scope="session")
def real_server() -> Iterator[Endpoint]:
    with transformers_server() as endpoint:
        yield endpoint
