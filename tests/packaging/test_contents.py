"""What the installers hold is what the app needs."""

import re
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import pruning
from bundled_models import BUNDLED
from detector_app.models.registry import DEFAULT_MODELS, KOBART
from detector_app.paths import resource
from host import ROOT, Failure, cached, files_in
from project import Project

SOURCE_ONLY = ("lab", "models/export.py", "models/graphs.py", "models/quantising.py")


def installed_code():
    app = ROOT / "detector_app"
    files = [file for file in app.rglob("*.py") if not any(file.is_relative_to(app / part) for part in SOURCE_ONLY)]
    return "\n".join(file.read_text("utf-8") for file in files)


def names(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


def test_every_library_that_an_installed_app_imports_is_in_the_installers():
    project, owners = Project.read(ROOT), packages_distributions()
    modules = set(re.findall(r"^\s*(?:import|from) (\w+)", installed_code(), re.MULTILINE)) - {"detector_app"}
    needed = {module: names(owners[module]) for module in modules & owners.keys()}
    assert {"onnxruntime", "PySide6"} <= needed.keys()
    assert [module for module, owner in needed.items() if not owner & names(project.installed)] == []
    left_out = names(project.building) - names(project.installed)
    assert {"torch", "transformers", "sentence-transformers", "onnx", "scikit-learn"} <= left_out


def test_without_its_comment_the_list_is_refused(tmp_path):
    text = (ROOT / "pyproject.toml").read_text("utf-8")
    (tmp_path / "pyproject.toml").write_text(text.replace("Export and lab only", "Others"), "utf-8")
    with pytest.raises(Failure, match="Export and lab only"):
        Project.read(tmp_path)


def test_no_qt_module_that_the_app_imports_is_pruned():
    assert {"Widgets"} <= set(re.findall(r"PySide6(?:\.| import )Qt(\w+)", installed_code())) <= pruning.QT_MODULES


def test_every_bundled_model_has_a_licence():
    notices = tomllib.loads(resource("licences", "notices.toml").read_text("utf-8"))["notice"]
    licences = {notice["name"]: notice["licence"] for notice in notices}
    assert {licences[spec.name] for spec in BUNDLED} == {"MIT", "Apache-2.0"}
    assert set(DEFAULT_MODELS) - set(BUNDLED) == {KOBART}


def test_a_stage_is_made_again_only_after_a_change_or_a_failure(tmp_path):
    made = []

    def stage(version):
        def fill(folder):
            folder.mkdir()
            (folder / version).touch()
            made.append(version)
            if version == "broken":
                raise Failure(version)

        return files_in(cached(tmp_path / "stage", [version], fill))

    assert [stage("1"), stage("1"), stage("2")] == [[Path("1")], [Path("1")], [Path("2")]]
    with pytest.raises(Failure):
        stage("broken")
    assert stage("2") == [Path("2")]
    assert made == ["1", "2", "broken", "2"]
