import numpy as np

from detector_app.models.inference import unit
from detector_app.models.installed import ModelFolder
from detector_app.scans.alike import alike_pairs, unusual_pairs
from detector_app.scans.store import Store

# Model-written answers to one prompt. The last says what the first does, in other words.
ANSWERS = (
    "School should start later because teenagers need more sleep. Tired students cannot focus in their first class.",
    "A later start would ruin sports at our school. We would have to finish practice in the dark all winter.",
    "My parents leave for work at seven, so they could not drive me if school began later. I would have to walk.",
    "The buses also serve the primary school. If our day moved, the district would have to buy more of them.",
    "I have a job at the bakery after school. With a later bell I would lose the hours that pay for my phone.",
    "We should ask the teachers before we change the timetable. Many of them have children of their own to collect.",
    "If school began at nine, I would have time for breakfast with my family. That is the meal that I always miss.",
    "It does not matter when school begins. The real problem is the amount of homework that we get every night.",
    "School ought to start later, as teenagers need extra sleep. Tired students can't concentrate in the first class.",
)


def found(group, models):
    names = {row.key: row.source.place[0].removesuffix(".txt") for row in group.rows}
    return [(names[pair.first], names[pair.second], pair.copy) for pair in alike_pairs(group.store, models, group.key)]


def test_copies_and_a_rewording_stand_out_from_a_shared_topic(group, models, tmp_path):
    group.hand_in({f"{number}.txt": answer for number, answer in enumerate(ANSWERS)})
    group.hand_in({"copy.txt": ANSWERS[3].replace("buy more", "purchase more"), "empty.txt": ""})
    group.run()
    assert found(group, models) == [("3", "copy", True), ("0", "8", False)]
    group.store = Store.on_disk()
    assert found(group, ModelFolder(tmp_path / "none")) == found(group, models)

    group.hand_in({"copy.txt": "I like to get up early, and I think that the school day is fine as it is."})
    group.run()
    assert group.store.pairs(group.key) is None
    assert found(group, models) == [("0", "8", False)]


def test_a_class_of_copies_gives_one_pair_for_each(group, models):
    group.hand_in({f"{number}.txt": ANSWERS[0] for number in range(9)})
    group.run()
    assert found(group, models) == [("0", str(number), True) for number in range(1, 9)]


def test_a_few_essays_are_compared_without_a_model(group, tmp_path):
    group.hand_in({f"{number}.txt": answer for number, answer in enumerate((*ANSWERS[:6], f"{ANSWERS[4]} Yes."))})
    group.run()
    assert found(group, ModelFolder(tmp_path / "none")) == [("4", "6", True)]


def test_a_large_class_does_not_bring_pairs_by_its_size():
    random = np.random.default_rng(0)
    vectors = unit(random.normal(size=768) * 2 + random.normal(size=(1000, 768)))
    vectors[900] = unit(vectors[7] + 0.3 * vectors[900])
    assert [(pair.first, pair.second) for pair in unusual_pairs(range(1000), vectors)] == [(7, 900)]


def test_two_who_chose_one_topic_are_no_pair():
    random = np.random.default_rng(0)
    vectors = unit(random.normal(size=768) / 2 + random.normal(size=(10, 768)))
    vectors[9] = unit(vectors[2] + 0.55 * unit(random.normal(size=768)))
    assert 0.85 < vectors[2] @ vectors[9] < 0.92
    assert not list(unusual_pairs(range(10), vectors))
