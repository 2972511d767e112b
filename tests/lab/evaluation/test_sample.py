"""The texts here are filler: only their labels, groups and lengths matter."""

import gzip
import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from detector_app.errors import AppError
from detector_app.lab.corpus import Record
from detector_app.lab.edits import Consulted
from detector_app.lab.evaluation.counterparts import recorded_rewrites
from detector_app.lab.evaluation.lengths import length_auc
from detector_app.lab.evaluation.methods import catches
from detector_app.lab.evaluation.reading import read_labelled
from detector_app.lab.evaluation.sample import Sampling, draw_sample

THINGS = ("garden", "river", "window", "letter", "market", "bridge", "forest", "kitchen", "station", "harbour")


def record(name, label, group=None, sentences=2, **others):
    text = " ".join(
        f"It was the {THINGS[n % 10]} of {name} with {THINGS[-n % 9]}{THINGS[n % 7]}s." for n in range(sentences)
    )
    return Record(name, text, label, "en", group=group, **others)


def triplets(count):
    kinds = (("person", "human"), ("first", "llm"), ("second", "llm"))
    return [record(f"{kind}{n}", label, f"group{n}") for n in range(count) for kind, label in kinds]


def sides(sample):
    return {case.record.id: case.held_out for case in sample.cases}


def notes(sample):
    return {note.code: dict(note.values) for note in sample.notes}


def test_a_fifth_of_the_groups_is_held_out_whatever_the_order_or_the_limit():
    records = triplets(50)
    whole = draw_sample(records, Sampling())
    assert Counter(Counter(case.anchor for case in whole.cases if case.held_out).values()) == {3: 10}
    assert sides(draw_sample(records[::-1], Sampling())) == sides(whole)
    limited = draw_sample(records, Sampling(limit=40))
    assert sides(limited).items() <= sides(whole).items()
    counts = Counter((case.held_out, case.is_llm) for case in limited.cases)
    assert counts == {(False, False): 16, (False, True): 16, (True, False): 4, (True, True): 4}
    assert notes(limited)["over_limit"] == {"count": 110}


def test_a_mirror_stays_with_its_source():
    people = [record(f"person{n}", "human") for n in range(30)]
    mirrors = [record(f"mirror{n}", "llm", f"other{n}", mirror_of=f"person{n}") for n in range(30)]
    held = sides(draw_sample(people + mirrors, Sampling()))
    assert [held[f"person{n}"] for n in range(30)] == [held[f"mirror{n}"] for n in range(30)]
    assert sum(held.values()) == 12


def test_one_group_is_split_by_text_and_no_reference_crosses_over():
    sample = draw_sample([replace(one, group="only") for one in triplets(20)], Sampling())
    assert "split_by_text" in notes(sample)
    by_text = {case.essay.original: case for case in sample.cases}
    for case in sample.cases:
        reference = by_text[case.reference.original]
        assert reference is not case and reference.is_llm and reference.held_out == case.held_out


def test_no_reference_is_a_texts_own_source_or_mirror():
    records = [
        record("person", "human", "g"),
        record("mirror", "llm", "g", generator="a", mirror_of="person"),
        record("paraphrase", "llm", "g", generator="a", attack="dipper"),
    ]
    cases = draw_sample(records + triplets(20), Sampling()).cases
    assert [case.reference for case in cases if case.anchor == "g"] == [None] * 3


def test_what_is_not_used_is_counted():
    records = triplets(10)
    found = notes(draw_sample([*records, record("x", "mixed"), replace(records[0], id="y", label="llm")], Sampling()))
    assert found["other_labels"] == found["repeats"] == {"count": 1}
    assert found["sample"] == {"people": 10, "models": 20, "held_out": 6}


def test_matching_takes_length_and_both_ends_away():
    records = [record(f"p{n}", "human", sentences=6 + n % 8) for n in range(40)]
    records += [record(f"m{n}", "llm", sentences=20 + n % 5) for n in range(30)]
    whole, matched = (draw_sample(records, Sampling(match_lengths=match)) for match in (False, True))
    assert length_auc(whole.cases) == 1 and length_auc(matched.cases) < 0.6
    for case in matched.cases:
        assert case.record.text.index(case.prose) > 0 and case.prose.endswith("s.")
    assert max(len(case.prose) for case in draw_sample(records, Sampling(passages=1)).cases) < 370


def test_recorded_rewrites():
    both = [record(f"p{n}", "human", rewrites={"a": "By A.", "b": "Here is the text:\nBy B."}) for n in range(20)]
    only_a, only_b = (record(name, "llm", rewrites={name: f"By {name.upper()}."}) for name in "ab")

    def chosen(records):
        return {rewrite for pairs in recorded_rewrites(records, {}).values() for _, rewrite in pairs}

    assert chosen([*both, only_b]) == {"By B."}
    assert {recorded_rewrites([*both, only_a, only_b], {})[one][0][1] for one in both} == {"By A.", "By B."}
    assert chosen([record("r", "llm", rewrites={"a": "I'm sorry, I can't help with that."})]) == set()
    edited = record("e", "human")
    consulted = {"e": Consulted("e", 0, 17, [(0, 1, "That")], [], "", "")}
    assert recorded_rewrites([edited], consulted) == {edited: (("It was the garden", "That was the garden"),)}


def test_catches_allow_one_false_alarm_in_a_hundred():
    def caught(people):
        return catches(np.array([*range(people), people - 1.5, people - 2.5]), np.arange(people + 2) >= people)

    assert (caught(99), caught(100), caught(200)) == (0, 0.5, 1)


def test_only_text_and_label_are_needed(tmp_path):
    path = tmp_path / "글.jsonl.gz"
    line = {"text": "오늘은 학교에 갔다.", "label": "llm", "group": 7, "lang": None}
    path.write_bytes(gzip.compress(f"\n{json.dumps(line)}\n".encode("utf-8-sig")))
    assert read_labelled([path]) == [Record(f"{path}:2", line["text"], "llm", "ko", group="7")]


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.jsonl", b'{"text": "No label."}', "bad_labelled_line"),
        ("a.jsonl", b"[1]", "bad_labelled_line"),
        ("a.jsonl", b'{"text": "\\ud800", "label": "llm"}', "bad_labelled_line"),
        ("a.jsonl", b'{"text": "a", "label": "llm", "lang": "../x"}', "bad_labelled_line"),
        ("a.jsonl", "글".encode("cp949"), "bad_labelled_file"),
        ("a.jsonl.gz", gzip.compress(b"\n" * 99, mtime=0)[:-9], "bad_labelled_file"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, content, code):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(AppError, match=code) as raised:
        read_labelled([tmp_path / name])
    assert name in raised.value.detail
