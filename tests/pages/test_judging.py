from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import TREES_YAML, read

from voirdire.core.errors import VoirdireError
from voirdire.core.store.links import invite, load_collection, note_server, revoke
from voirdire.core.store.scheduling import Answer, UnknownLink, next_task, submit
from voirdire.core.store.studies import load_study, save_study, update_study
from voirdire.core.trees.coverage import coverage
from voirdire.core.trees.editing import edit_tree
from voirdire.core.trees.outline import outline_of

ANSWER = Answer(60, forced_choice=True)


def collecting(workspace, study, judges, target):
    save_study(workspace, study)
    invite(workspace, study.name, [f"j{number}" for number in range(judges)], target)
    return note_server(workspace, study.name, ""), list(load_collection(workspace, study.name).tokens.values())


def test_simultaneous_judges_and_double_submits_fill_each_step_exactly(workspace):
    key, tokens = collecting(workspace, read(TREES_YAML, "t.yaml"), 16, 2)

    def work(token):
        while task := next_task(workspace, key, token):
            assert next_task(workspace, key, token) == task
            for _ in range(2):
                submit(workspace, key, token, task.ticket, ANSWER)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, tokens))
    study = load_study(workspace, "t")
    assert set(coverage(study)["judgments"]) == {2} and study.retired.empty
    assert study.keyed_judgments().groupby(["judge", "tree"])["depth"].nunique().max() == 1


def test_a_judge_meets_every_tree_before_a_second_step_of_one(workspace):
    rows = "".join(f"{tree},{step},{tree},,\n" for tree in "abcd" for step in "123")
    key, [token] = collecting(workspace, read("tree,step,claim,judge,credence\n" + rows), 1, 1)
    seen = []
    for _ in range(4):
        seen.append(task := next_task(workspace, key, token))
        submit(workspace, key, token, task.ticket, ANSWER)
    assert Counter(task.view.claim for task in seen) == dict.fromkeys("abcd", 1)


def test_an_answer_on_words_that_were_edited_meanwhile_is_retired(workspace):
    key, [token] = collecting(workspace, read("tree,claim,judge,credence\nt,Old,,\n"), 1, 1)
    task, outline = next_task(workspace, key, token), outline_of(load_study(workspace, "study"), "t")
    outline.depths[1].claim = "New"
    update_study(workspace, "study", lambda study: edit_tree(study, outline).study)
    submit(workspace, key, token, task.ticket, ANSWER)
    study = load_study(workspace, "study")
    assert study.judgments.empty and "Old" in study.retired["seen"][0]


def test_bad_answers_keep_the_step_open_and_a_revoked_link_stops(workspace):
    key, [token] = collecting(workspace, read("tree,depth,claim,judge,credence\nt,0,Bare,,\n"), 1, 1)
    task = next_task(workspace, key, token)
    for answer in (Answer(101, forced_choice=True), Answer(float("nan"), forced_choice=True), Answer(50)):
        with pytest.raises(VoirdireError):
            submit(workspace, key, token, task.ticket, answer)
    assert next_task(workspace, key, token) == task
    revoke(workspace, "study", "j0")
    with pytest.raises(UnknownLink):
        next_task(workspace, key, token)
