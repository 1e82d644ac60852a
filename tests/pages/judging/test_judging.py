from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from app_pages import labelled, shown
from helpers import TREES_YAML, cli, cli_error, read

from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.judgment import Judgment
from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.store.links import Site, handed_out, invite, load_collection, note_server, revoke
from voirdire.core.store.scheduling import Outcome, UnknownLink, next_task, submit, task_of
from voirdire.core.store.studies import load_study, save_study, update_study
from voirdire.core.studies.about import About
from voirdire.core.studies.step_view import split_quotes, step_views
from voirdire.core.studies.study import Study
from voirdire.core.trees.coverage import coverage, describe_shortfall, shortfall
from voirdire.core.trees.editing import edit_tree
from voirdire.core.trees.outline import outline_of


def answering(value, **more):
    return lambda _scale: Judgment(value, **more)


ANSWER = answering(60, forced_choice=True)


def collecting(workspace, study, judges, target):
    save_study(workspace, study)
    invite(workspace, study.name, [f"j{number}" for number in range(judges)], target)
    return note_server(workspace, study.name, Site()), list(load_collection(workspace, study.name).tokens.values())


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
    assert submit(workspace, key, token, task.ticket, ANSWER) == Outcome.RETIRED
    study = load_study(workspace, "study")
    assert study.judgments.empty and "Old" in study.retired["seen"][0]


def test_bad_answers_keep_the_step_open_and_a_revoked_link_stops(workspace):
    key, [token] = collecting(workspace, read("tree,depth,claim,judge,credence\nt,0,Bare,,\n"), 1, 1)
    task = next_task(workspace, key, token)
    for answer in (answering(101, forced_choice=True), answering(float("nan"), forced_choice=True), answering(50)):
        with pytest.raises(VoirdireError):
            submit(workspace, key, token, task.ticket, answer)
    assert next_task(workspace, key, token) == task
    revoke(workspace, "study", "j0")
    with pytest.raises(UnknownLink):
        next_task(workspace, key, token)


def judge_all(workspace, key, token):
    views = []
    while task := next_task(workspace, key, token):
        views.append(task.view)
        submit(workspace, key, token, task.ticket, ANSWER)
    return views


def short_of(workspace, name):
    collection = load_collection(workspace, name)
    return shortfall(load_study(workspace, name), collection.target, collection.tokens, handed_out(workspace, name))


def test_only_the_last_answer_can_be_corrected(workspace):
    key, [token, other] = collecting(workspace, read("tree,claim,judge,credence\na,a,,\nb,b,,\n"), 2, 1)
    send = lambda task, credence, by=token: submit(workspace, key, by, task.ticket, answering(credence))  # noqa: E731
    assert send(first := next_task(workspace, key, token), 10) == Outcome.STORED
    second = next_task(workspace, key, token)
    assert [send(first, 10), send(first, 20), send(first, 30, other)] == ["stored", "corrected", "dropped"]
    assert [send(second, 70), send(first, 40)] == ["stored", "dropped"]
    assert task_of(workspace, key, other, first.ticket) is None
    stored = load_study(workspace, "study").keyed_judgments().set_index("tree")["credence"]
    assert stored.to_dict() == {first.view.claim: 20, second.view.claim: 70}


def chain(claims):
    steps = [{"tree": "c", "step": f"s{-n}", "position": n, "claim": claim} for n, claim in enumerate(claims, 1)]
    return Study("study", [{"tree": "c", "context": "Add them."}], steps[::-1], [], {})


def test_a_chain_is_judged_forwards_and_no_later_step_is_ever_shown(workspace):
    key, [first, second] = collecting(workspace, chain("abc"), 2, 1)
    assert next_task(workspace, key, first).view.claim == "a"
    seen = [(view.context, view.earlier, view.claim) for view in judge_all(workspace, key, second)]
    assert seen == [("Add them.", ("a",), "b"), ("Add them.", ("a", "b"), "c")]
    revoke(workspace, "study", "j0")
    assert next_task(workspace, key, second) is None and short_of(workspace, "study").more_judges == 1
    changed = [a != b for a, b in zip(*(step_views(chain(c)).values() for c in ("abc", "aXc")), strict=True)]
    assert changed == [True, True, False]


def test_a_removed_version_no_longer_locks_a_judge_out(workspace):
    study = read("tree,depth,claim,judge,credence\nt,1,Claim,,\nt,2,Claim,,\n")
    key, [token] = collecting(workspace, study, 1, 1)
    assert len(judge_all(workspace, key, token)) == 1 and short_of(workspace, "study").trees == ["t"]
    outline = outline_of(study, "t")
    del outline.depths[load_study(workspace, "study").keyed_judgments()["depth"][0]]
    update_study(workspace, "study", lambda latest: edit_tree(latest, outline).study)
    assert short_of(workspace, "study").trees == [] and len(judge_all(workspace, key, token)) == 1


@pytest.mark.parametrize("judges", [5, 6])
def test_the_target_is_reached_exactly_when_no_shortfall_is_named(workspace, judges):
    key, tokens = collecting(workspace, read(TREES_YAML, "t.yaml"), judges, 2)
    assert short_of(workspace, "t").more_judges == 6 - judges
    for _ in range(5):
        for token in tokens:
            if task := next_task(workspace, key, token):
                submit(workspace, key, token, task.ticket, ANSWER)
    assert (coverage(load_study(workspace, "t"))["judgments"].min() == 2) == (judges == 6)
    assert short_of(workspace, "t").more_judges == 6 - judges


def test_steps_without_text_are_named(workspace):
    collecting(workspace, read("tree,judge,credence\na,x,60\nb,x,70\n"), 1, 2)
    [warning] = describe_shortfall(short_of(workspace, "study"), 2)
    assert "without text, and this study has 2" in warning


def test_people_give_the_kind_of_answer_that_the_study_holds(workspace):
    study = replace(chain("a"), about=About(criteria=(Criterion(scale=Categories(("pass", "fail"))),)))
    key, [token] = collecting(workspace, study, 1, 1)
    task = next_task(workspace, key, token)
    with pytest.raises(VoirdireError, match="one of the choices"):
        submit(workspace, key, token, task.ticket, answering(50))
    submit(workspace, key, token, task.ticket, lambda scale: Judgment(scale.read("fail")))
    assert load_study(workspace, "study").judgments["choice"].tolist() == ["fail"]


def test_a_judges_kind_can_be_changed_and_only_people_count_toward_the_target(workspace):
    key, [token] = collecting(workspace, read("tree,claim,judge,credence\na,One,gpt,60\n"), 1, 1)
    assert next_task(workspace, key, token) is None
    cli("kind", "study", "gpt", "--to", "model")
    assert len(judge_all(workspace, key, token)) == 1
    assert load_study(workspace, "study").judges == {"gpt": "model", "j0": "person"}
    assert "no judge called nobody" in cli_error("kind", "study", "nobody", "--to", "model")
    assert "revoke the link" in cli_error("kind", "study", "j0", "--to", "model")


def test_a_chains_truth_and_a_judges_kind_are_changed_on_the_page(workspace):
    save_study(workspace, replace(chain("ab"), judges={"gpt": "person"}))
    app = shown("data", tab="Write trees", study="study", tree="c")
    labelled(app.selectbox, "The claim is").set_value(False)
    labelled(app.button, "Save the truth").click().run()
    app = shown("data", tab="Studies", study="study")
    labelled(app.multiselect, "These judges").set_value(["gpt"])
    labelled(app.button, "Change their kind").click().run()
    study = load_study(workspace, "study")
    assert (study.trees["truth"].tolist(), study.judges) == ([False], {"gpt": "model"})


def test_a_comma_between_quotes_is_no_quote():
    assert split_quotes("`one`, `two, three` ; `four`:") == ("one", "two, three", "four")


@pytest.mark.parametrize("address", ["example.org", "ftp://example.org", "https://example.org/?a=1", "http://x:port"])
def test_a_public_address_that_would_give_broken_links_is_refused(address):
    assert "A public address looks like" in cli_error("collect", "example", "--public-url", address)
