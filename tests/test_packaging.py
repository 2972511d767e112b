import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_checks_an_essay_outside_the_checkout(tmp_path, models, samples):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "dist", "*.egg-info"))
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, source], check=True)
    shutil.rmtree(source)
    assert not list(site.rglob("*.jsonl"))
    modules = {path.relative_to(ROOT) for path in (ROOT / "detector_app").rglob("*.py")}
    assert modules <= {path.relative_to(site) for path in site.rglob("*.py")}

    (tmp_path / "essay.txt").write_text(samples["en"], "utf-8")
    environment = os.environ | {"PYTHONPATH": str(site)}

    def run(*arguments):
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    assert run("-c", "from detector_app.paths import resource; print(resource())").startswith(str(site))
    assert json.loads(run(site / "bin" / "essaylens", "scan", "essay.txt", "--json"))["verdict"] == "likely_ai"
