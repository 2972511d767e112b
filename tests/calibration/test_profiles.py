"""Named profiles as files, and as the command line makes and uses them."""

import json

import pytest

from detector_app.calibration.counterparts import Text
from detector_app.calibration.students import Calibrator
from detector_app.cancel import CancelToken
from detector_app.engine.check import Engine, Request
from detector_app.engine.shelf import load_named, profile_names, save_named
from detector_app.errors import AppError
from detector_app.llm.generate import Generations
from detector_app.reports.handout import handout
from detector_app.scans.store import Store
from detector_app.settings import Settings
from detector_app.text.essay import prepare
from detector_app.verdict.named import MAX_BYTES, NamedProfile, Part, checked_name
from detector_app.wording.catalogue import Wording
from tests.servers import MENDED, PROSE

NAME = "1학년 봄"


@pytest.fixture
def named(engine):
    return NamedProfile(name=NAME, parts=(Part(profile=engine.setup.standard("en").profile, scorer="BART-base"),))


def test_a_class_raises_the_thresholds_and_a_rescan_checks_again(run, scan, tmp_path, samples):
    """A model-written sample stands for a student whom the standard profile would accuse."""
    folder = tmp_path / "교실"
    folder.mkdir()
    (folder / "10315 Jane Quillfeather.txt").write_text(f"Name: Jane Quillfeather\n{samples['en']}")
    assert [(r["verdict"], r["profile"]) for r in scan(folder, "--save")] == [("likely_ai", "standard")]

    (tmp_path / "draft.md").write_text(samples["en"].upper().replace(" ", "\n", 3) + " That is all I have to say.")
    (tmp_path / "broken.docx").write_bytes(b"PK\3\4")
    given = folder, tmp_path / "draft.md", tmp_path / "broken.docx"
    status, output, notices = run("calibrate", *given, "--name", NAME)
    assert status == 0
    for part in ("English essays that count: 1", "would have flagged 1 of", "Quillfeather", "were raised", "198 more"):
        assert part in output
    assert "draft.md: Mostly the same" in notices
    assert "broken.docx" in notices

    (record,) = scan(folder, "--save", "--profile", NAME)
    assert (record["verdict"], record["profile"]) == ("no_signs", NAME)
    store = Store.on_disk()
    evidence = store.evidence(store.rows(store.scans()[0].key)[0].key)
    store.close()
    printed = [text for part in handout(Wording("en"), evidence, "").paragraphs for text, _ in part.runs]
    assert sum(NAME in text for text in printed) == 2

    assert run("profiles", "export", NAME, tmp_path / "out")[0] == 0
    stored = (tmp_path / "out").read_bytes().lower()
    words = {word.strip(".,").lower() for word in samples["en"].split() if len(word) > 5}
    assert not [word for word in (*words, "quillfeather", "교실") if word.encode() in stored]


def test_a_teachers_endpoint_is_measured_with_the_same_distance_as_the_standard_profile(engine):
    answered = Text(prepare(MENDED["en"][0]), False, "", Generations((), None, "Why?", True, PROSE["en"], None))
    standard = engine.setup.standard("en").profile
    (measured,) = Calibrator(engine.setup, None, CancelToken(), lambda step: None)._measure([answered], standard)
    assert [one.signal for one in measured.others if standard.knows(one.key)] == ["cohesiveness", "reference"]


def test_nothing_is_overwritten_unasked(run, named, tmp_path):
    save_named(named.renamed("Year 9"))
    file = tmp_path / "동료에게"
    assert run("profiles", "export", "year 9", file)[0] == 0
    for refused in (
        ("profiles", "export", "Year 9", file),
        ("profiles", "import", file),
        ("profiles", "import", file, "--name", "YEAR 9"),
        ("calibrate", file, "--name", "year  9"),
    ):
        status, _, notices = run(*refused)
        assert (status, "--replace" in notices) == (1, True)
    assert run("profiles", "import", file, "--name", "YEAR 9", "--replace")[0] == 0
    assert run("profiles", "import", file, "--name", NAME)[0] == 0
    assert load_named(NAME) == named
    assert run("profiles", "delete", "Year 9")[0] == 0
    assert run("profiles", "list")[1] == f"{NAME}\n  English: BART-base\n"


@pytest.mark.parametrize("name", ["", " ", "../up", "a/b", "a\\b", "CON", "Standard", ".hid", "x" * 61, "a\u202eb"])
def test_a_name_must_be_a_plain_file_name(name):
    with pytest.raises(AppError, match="profile_name"):
        checked_name(name)


def profile_of(stored):
    return stored["parts"][0]["profile"]


def band_of(stored):
    return profile_of(stored)["fusions"][0]["bands"][0]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda stored: stored.update(essaylens_profile=2), "newer EssayLens"),
        (lambda stored: stored.update(name="../../settings"), "needs a name"),
        (lambda stored: stored.update(parts=stored["parts"] * 2), "damaged"),
        (lambda stored: profile_of(stored).update(language="../en"), "damaged"),
        (lambda stored: profile_of(stored).update(fusions=[]), "damaged"),
        (lambda stored: profile_of(stored).update(endpoint="fitted on too few"), "damaged"),
        (lambda stored: band_of(stored).update(likely_ai=float("nan")), "damaged"),
        (lambda stored: band_of(stored).update(unclear=0.01, likely_ai=0.02), "damaged"),
        (lambda stored: band_of(stored).update(human_scores=[0.1]), "damaged"),
        (lambda stored: band_of(stored).update(min_length=150), "damaged"),
        (lambda stored: json.dumps(stored).replace('"style:', '"style:0'), "made for other models"),
        (lambda stored: json.dumps(stored).replace('"cohesiveness:', '"cohesiveness:0'), "scorer BART-base"),
        (lambda stored: json.dumps(stored) + " " * MAX_BYTES, "damaged"),
        (lambda stored: json.dumps(stored)[:-9], "damaged"),
        (lambda stored: "[" * 100_000, "damaged"),
        (lambda stored: "[]", "damaged"),
    ],
)
def test_a_spoilt_or_foreign_profile_is_refused(run, named, tmp_path, spoil, message):
    stored = json.loads(named.to_bytes())
    (tmp_path / "file").write_text(spoil(stored) or json.dumps(stored))
    status, _, notices = run("profiles", "import", tmp_path / "file")
    assert (status, message in notices, profile_names()) == (1, True, [])


def test_the_standard_profile_never_stands_in_for_one_that_has_gone(models, samples):
    engine = Engine(models)
    engine.choose(Settings(profile="gone"))
    with pytest.raises(AppError, match="profile_missing"):
        engine.check(Request(samples["en"]))
