import json

import pytest

from detector_app.settings import Settings, load_settings, save_settings
from tests.scans.faults import advised, ended, refusal, started

SAVING = """
from detector_app.settings import Settings, load_settings, save_settings
for number in range(25):
    before = Settings(**{sys.argv[1]: str(number)})
    save_settings(Settings(**{sys.argv[1]: str(number + 1)}), before)
    assert getattr(load_settings()[0], sys.argv[1]) == str(number + 1)
"""


@pytest.fixture
def path(home):
    home.mkdir()
    return home / "settings.json"


def test_damaged_settings_are_kept_aside_every_time(path, home):
    damaged = [b"{broken", b"", b"\xff\0", b'{"theme": 7}']
    for data in damaged[:-1]:
        path.write_bytes(data)
        settings, problem = load_settings()
        assert (settings, advised(problem)) == (Settings(), "settings_damaged")
    path.write_bytes(damaged[-1])
    save_settings(Settings(language="ko", theme="dark"), Settings(language="ko"))
    assert [aside.read_bytes() for aside in sorted(home.glob("*damaged*"))] == damaged
    assert load_settings() == (Settings(language="ko", theme="dark"), None)


def test_newer_settings_are_left_untouched(path, home):
    path.write_text(newer := '{"format": 2, "theme": "sepia"}')
    assert advised(load_settings()[1]) == refusal(save_settings, Settings()) == "settings_newer"
    assert (path.read_text(), list(home.glob("*damaged*"))) == (newer, [])


def test_a_field_that_a_later_release_added_is_kept(path):
    path.write_text('{"format": 1, "zoom": 2}')
    save_settings(Settings(theme="dark"), load_settings()[0])
    assert json.loads(path.read_text()).items() > {"zoom": 2, "theme": "dark"}.items()


def test_settings_that_cannot_be_opened_do_not_stop_the_app(path):
    path.mkdir()
    assert advised(load_settings()[1]) == refusal(save_settings, Settings()) == "settings_unreadable"


def test_two_copies_keep_each_others_changes():
    copies = [started(SAVING, field) for field in ("profile", "endpoint_model")]
    assert [ended(copy) for copy in copies] == [(0, "", "")] * 2
    assert load_settings() == (Settings(profile="25", endpoint_model="25"), None)


def test_one_copys_model_is_never_joined_to_the_others_address():
    before = Settings(endpoint_address="school", endpoint_model="small")
    save_settings(Settings(endpoint_address="elsewhere", endpoint_model="other"), before)
    save_settings(wanted := before.model_copy(update={"endpoint_model": "large"}), before)
    assert load_settings()[0] == wanted
