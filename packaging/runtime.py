"""A private Python with the app's libraries, put together for any system without running it."""

import json
import os
import shutil
from pathlib import Path

import pruning
from host import BUILD, HERE, cached, remove, run
from targets import OLDEST_MACOS, PYTHON, Target
from workshop import uv, wheel

_UNUSED_CONDA_PACKAGES = {
    *("pip", "setuptools", "wheel", "packaging", "ld_impl_linux-64", "zstd", "tk", "readline", "ncurses"),
    "ca-certificates",  # The app trusts the system's.
}


def libraries(target: Target, requirements: list[str]) -> Path:
    """A folder with the `runtime`, and the `licences` of its conda packages. A wheel's are in its own dist-info."""
    pinned = _uv_pip(target, "compile", "-", "--no-header", "--no-annotate", input="\n".join(requirements))

    def fill(folder: Path) -> None:
        runtime = folder / "runtime"
        _conda(runtime, "--platform", target.conda_platform, "--relocate-prefix", target.home)
        _sort_conda_packages(runtime, folder / "licences")
        pruning.prune_python(runtime, target)
        _install(target, runtime, *pinned.split())
        pruning.prune_libraries(target.packages(runtime))
        _compile(runtime, runtime / target.library)

    recipe = [(HERE / name).read_text("utf-8") for name in ("runtime.py", "pruning.py", "targets.py")]
    return cached(BUILD / f"libraries-{target.name}", [pinned, *recipe], fill)


def add_app(target: Target, runtime: Path) -> None:
    _install(target, runtime, wheel())
    _compile(runtime, target.packages(runtime) / "detector_app")


def _conda(folder: Path, *options: str) -> None:
    create = ("micromamba", "create", "--yes", "--quiet", "--no-pyc", "--always-copy", "--prefix", folder)
    run(*create, "--override-channels", "--channel", "conda-forge", *options, f"python={PYTHON}")


def _sort_conda_packages(runtime: Path, licences: Path) -> None:
    for record in (runtime / "conda-meta").glob("*.json"):
        package = json.loads(record.read_bytes())
        if package["name"] in _UNUSED_CONDA_PACKAGES:
            remove(runtime / file for file in package["files"])
        elif (texts := Path(package["extracted_package_dir"], "info", "licenses")).is_dir():
            shutil.copytree(texts, licences / f"{package['name']}-{package['version']}")


def _uv_pip(target: Target, *arguments: str | Path, **options: object) -> str:
    """Unlike pip, uv follows the target's environment markers. Kiwi's model is only data, and has no wheel."""
    system = ("--python-version", PYTHON, "--python-platform", target.wheel_platform)
    wheels = ("--only-binary", ":all:", "--no-binary", "kiwipiepy-model")
    return uv(
        "pip", *arguments, *system, *wheels, env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}, **options
    )


def _install(target: Target, runtime: Path, *requirements: str | Path) -> None:
    packages = target.packages(runtime)
    _uv_pip(target, "install", "--no-deps", "--link-mode", "copy", "--target", packages, *requirements)
    # These hold paths of the building machine.
    remove([packages / "bin", packages / ".lock", *packages.glob("*.dist-info/direct_url.json")])


def _compile(runtime: Path, folder: Path) -> None:
    """So that the first start is quick, and the app never writes into its own folder."""
    python = cached(BUILD / "compiler", [PYTHON], _conda) / "bin" / "python"
    run(python, "-I", "-m", "compileall", "-q", "-f", "--invalidation-mode", "unchecked-hash", "-s", runtime, folder)
