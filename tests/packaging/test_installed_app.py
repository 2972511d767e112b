"""The app, started as the installers start it."""

import os
import subprocess
import sys

from targets import START


def test_another_python_s_libraries_reach_neither_the_app_nor_its_reader(tmp_path):
    (tmp_path / "lxml.py").write_text("raise ImportError")
    (tmp_path / "글.html").write_text("<p>급식</p>", "utf-8")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    read = subprocess.check_output([sys.executable, *START, "text", "글.html"], cwd=tmp_path, env=environment)
    assert read.decode() == "급식\n"


def test_a_lab_command_asks_for_a_source_install(tmp_path, models):
    (tmp_path / "essaylens-models").symlink_to(models.root)
    script = """
import sys
from detector_app.cli.main import main
sys.prefix, sys.modules["sklearn"] = sys.argv[1], None
sys.exit(main(["train", sys.argv[1], "--trained", sys.argv[1]]))
"""
    done = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, encoding="utf-8")
    assert done.returncode == 1
    assert done.stderr.startswith("This command needs sklearn, which the installers leave out. Use a source install")
