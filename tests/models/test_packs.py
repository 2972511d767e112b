"""Packs, and the models that an installer bundles."""

import hashlib
import json
import sys
import zlib
from contextlib import suppress
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_STORED, ZipFile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from detector_app.cancel import Cancelled, CancelToken
from detector_app.cli.main import main
from detector_app.errors import AppError
from detector_app.models.install import install_from_folder, install_models
from detector_app.models.installed import ModelFolder
from detector_app.models.packs import MAX_BYTES, import_pack, write_pack
from detector_app.models.probe import probe
from detector_app.models.registry import KOBART, XLMR


def quiet(step):
    pass


@pytest.fixture
def pack(models_with_kobart, tmp_path):
    write_pack(models_with_kobart, KOBART, tmp_path / "학교용.modelpack", CancelToken(), quiet)
    return tmp_path / "학교용.modelpack"


@pytest.fixture
def folder(tmp_path):
    return ModelFolder(tmp_path / "김선생" / "models")


def contents(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*") if path.name != "install.lock"}


def rewrite(pack, change, method=ZIP_STORED):
    with ZipFile(pack) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    index = json.loads(files.pop("pack.json"))
    change(index, files)
    with ZipFile(pack, "w", method) as archive:
        for name, data in {"pack.json": json.dumps(index), **files}.items():
            archive.writestr(name, data)


def listed(name, data=b"x"):
    """Puts a file in, with its true size and hash."""

    def change(index, files):
        files[name] = data
        index["manifest"]["file_sizes"][name] = len(data)
        index["manifest"]["file_crc32"][name] = zlib.crc32(data)
        index["sha256"][name] = hashlib.sha256(data).hexdigest()

    return change


def test_a_pack_scores_as_its_model_did_where_nothing_can_be_converted(
    models_with_kobart, folder, tmp_path, monkeypatch, capsys
):
    file = str(tmp_path / "모델 팩.modelpack")
    monkeypatch.setenv("ESSAYLENS_MODELS", str(models_with_kobart.root))
    assert main(["models", "pack", "kobart", file]) == 0
    monkeypatch.setenv("ESSAYLENS_MODELS", str(folder.root))
    monkeypatch.setitem(sys.modules, "torch", None)
    assert main(["models", "install", "kobart"]) == 1
    assert "cannot download or convert" in capsys.readouterr().err
    for _ in range(2):
        assert main(["models", "import", file]) == 0
    assert folder.manifest(KOBART) == models_with_kobart.manifest(KOBART)
    assert probe(folder.load(KOBART)) == probe(models_with_kobart.load(KOBART))
    assert len(list((folder.root / "kobart").iterdir())) == 1


def as_an_embedder(index, files):
    index["model"], index["manifest"]["graph_version"] = "mpnet-english", 1


BAD = {
    "changed": ("pack_damaged", lambda index, files: files.update({"score.data": files["score.data"][::-1]})),
    "longer": ("pack_damaged", lambda index, files: files.update({"score.data": files["score.data"] + b"x"})),
    "absent": ("pack_damaged", lambda index, files: files.pop("score.onnx")),
    "unhashed": ("pack_damaged", lambda index, files: index["sha256"].clear()),
    "wrong checksum": ("pack_damaged", lambda index, files: index["manifest"]["file_crc32"].update({"score.data": 0})),
    "no graph": ("pack_damaged", listed("score.onnx")),
    "no tokenizer": ("pack_damaged", listed("tokenizer.json", b"{}")),
    "another model's": ("pack_damaged", as_an_embedder),
    "parent": ("pack_damaged", listed("../../../../outside")),
    "windows parent": ("pack_damaged", listed("..\\outside")),
    "drive": ("pack_damaged", listed("c:outside")),
    "device": ("pack_damaged", listed("nul.data")),
    "folder's name": ("pack_damaged", lambda index, files: index["manifest"].update(weights_sha256="../../outside")),
    "huge": ("pack_too_large", lambda index, files: index["manifest"]["file_sizes"].update(more=MAX_BYTES)),
    "newer": ("pack_version", lambda index, files: index.update(format=2, manifest=None)),
    "other export": ("pack_version", lambda index, files: index["manifest"].update(export_version=0)),
    "other inputs": ("pack_version", lambda index, files: index["manifest"].pop("graph_version")),
    "unknown model": ("pack_version", lambda index, files: index.update(model="../outside")),
}


@pytest.mark.parametrize("installed", [False, True])
@pytest.mark.parametrize("fault", BAD)
def test_a_bad_pack_changes_nothing(pack, folder, tmp_path, fault, installed):
    folder.root.mkdir(parents=True)
    if installed:
        import_pack(folder, pack, CancelToken(), quiet)
    code, change = BAD[fault]
    rewrite(pack, change)
    before = contents(tmp_path)
    with pytest.raises(AppError, match=code):
        import_pack(folder, pack, CancelToken(), quiet)
    assert contents(tmp_path) == before


FIELDS = st.sampled_from(["format", "model", "sha256", "weights_sha256", "revision", "file_sizes", "file_crc32"])
ATOMS = st.none() | st.integers() | st.floats() | st.text(max_size=5) | st.sampled_from(["score.data", "../x", "bart"])
VALUES = ATOMS | st.dictionaries(st.sampled_from(["score.data", "pack.json", "../x", ""]), ATOMS)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.tuples(FIELDS, VALUES) | st.lists(st.tuples(st.integers(-1500, 60), st.integers(0, 255)), max_size=4))
def test_any_index_or_archive_is_refused_or_installs_the_same_model(pack, folder, models_with_kobart, change):
    spoilt, data = pack.with_name("spoilt"), bytearray(pack.read_bytes())
    for position, byte in change if isinstance(change, list) else ():
        data[position] = byte
    spoilt.write_bytes(data)
    if isinstance(change, tuple):
        rewrite(spoilt, lambda index, files: (index if change[0] in index else index["manifest"]).update([change]))
    with suppress(AppError):
        import_pack(folder, spoilt, CancelToken(), quiet)
    if folder.manifest_path(KOBART).exists():
        assert probe(folder.load(KOBART)) == probe(models_with_kobart.load(KOBART))
    assert {path.name for path in folder.root.glob("*")} <= {"install.lock", "kobart", "kobart.json"}


def test_only_listed_members_are_unpacked_and_only_by_bounded_methods(pack, folder, tmp_path):
    rewrite(pack, lambda index, files: files.update({"../unlisted": b"x"}), ZIP_DEFLATED)
    assert import_pack(folder, pack, CancelToken(), quiet) == KOBART
    assert not list(tmp_path.rglob("unlisted"))
    rewrite(pack, lambda index, files: None, ZIP_BZIP2)
    with pytest.raises(AppError, match="not_a_pack"):
        import_pack(folder, pack, CancelToken(), quiet)


def test_other_files_are_neither_imported_nor_overwritten(pack, folder, models_with_kobart, tmp_path):
    (tmp_path / "half").write_bytes(pack.read_bytes()[:100_000])
    with ZipFile(tmp_path / "essays.zip", "w") as archive:
        archive.writestr("essay.txt", "Text")
    before = contents(tmp_path)
    for name in ("half", "essays.zip"):
        with pytest.raises(AppError, match="not_a_pack"):
            import_pack(folder, tmp_path / name, CancelToken(), quiet)
        with pytest.raises(AppError, match="pack_over_file"):
            write_pack(models_with_kobart, KOBART, tmp_path / name, CancelToken(), quiet)
    with pytest.raises(AppError, match="pack_not_found"):
        import_pack(folder, tmp_path / "gone", CancelToken(), quiet)
    with pytest.raises(AppError, match="cannot_write"):
        write_pack(models_with_kobart, KOBART, tmp_path / "gone" / "pack", CancelToken(), quiet)
    assert contents(tmp_path) == before


def test_cancelling_leaves_nothing(pack, folder, models_with_kobart, tmp_path):
    folder.root.mkdir(parents=True)
    before = contents(tmp_path)
    cancel = CancelToken()
    with pytest.raises(Cancelled):
        import_pack(folder, pack, cancel, lambda step: cancel.cancel())
    with pytest.raises(Cancelled):
        write_pack(models_with_kobart, KOBART, pack, cancel, quiet)
    assert contents(tmp_path) == before


def test_bundled_models_are_used_after_the_users_own(pack, folder, models_with_kobart, tmp_path, monkeypatch):
    (tmp_path / "essaylens-models").symlink_to(models_with_kobart.root)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert folder.missing() == []
    assert [scorer.spec for scorer in folder.scorers("ko")] == [KOBART, XLMR]
    assert folder.find(KOBART).bundled
    assert not folder.root.exists()

    import_pack(folder, pack, CancelToken(), quiet)
    own = folder.find(KOBART)
    assert not own.bundled
    assert own.path.is_relative_to(folder.root)
    (own.path / "score.data").unlink()
    assert folder.find(KOBART).bundled


def test_nothing_is_downloaded_that_could_not_be_converted(folder, kobart_source, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr("detector_app.models.install.download", lambda *_: pytest.fail("downloaded"))
    with pytest.raises(AppError, match="cannot_convert"):
        install_models(folder, CancelToken(), quiet)
    with pytest.raises(AppError, match="cannot_convert"):
        install_from_folder(folder, KOBART, kobart_source[0], CancelToken(), quiet)
