import os
import subprocess
import sys

import pytest

WATCH = """
import os, sys

class Watch:
    def find_spec(name, path, target=None):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"), "PySide6" in sys.modules, flush=True)
            os._exit(0)

sys.meta_path.insert(0, Watch)
from detector_app.cli.main import main
main(sys.argv[1:])
"""


@pytest.mark.parametrize("arguments", [[], ["self-test"], ["scan", "essay.txt"]])
def test_onnx_runtime_is_imported_with_its_telemetry_off_and_before_qt(arguments):
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", WATCH, *arguments], env=environment).split() == [
        b"1",
        b"False",
    ]
