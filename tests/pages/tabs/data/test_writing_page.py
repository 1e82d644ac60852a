from app_pages import labelled, shown, text_of
from helpers import cli, read

from voirdire.core.store.drafts import load_drafts
from voirdire.core.store.studies import load_study, save_study, study_versions


def open_tab(app, tab):
    app.query_params["tab"] = tab
    app.run()


def write(app, name):
    labelled(app.text_input, "Tree's name").set_value(name)
    labelled(app.text_input, "Root claim").set_value("It rained.").run()


def test_new_trees_and_drafts_follow_a_renamed_study(workspace):
    save_study(workspace, read("tree,claim,judge,credence\nt,Old,,\n"))
    app = shown("data", tab="Write trees", study="study")
    labelled(app.selectbox, "Item").set_value("t").run()
    labelled(app.text_input, "Root claim").set_value("New").run()
    open_tab(app, "Studies")
    labelled(app.text_input, "New name").set_value("renamed")
    labelled(app.button, "Save the name").click().run()
    assert [draft.study for draft in load_drafts(workspace).values()] == ["renamed"]
    open_tab(app, "Write trees")
    labelled(app.button, "Save tree").click().run()
    labelled(app.selectbox, "Item").set_value(None).run()
    write(app, "second")
    labelled(app.button, "Save tree").click().run()
    assert load_study(workspace, "renamed").root_claims == {"t": "New", "second": "It rained."}
    assert "study" not in study_versions(workspace)
    assert "no study called “study” yet" in text_of(shown("data", tab="Write trees", into="study"))


def test_a_truth_that_is_a_rating_is_shown_changed_and_written_as_one(workspace, tmp_path):
    (tmp_path / "s.csv").write_text("item,claim,judge,rating,truth\na,One,x,4,4\nb,Two,x,1,2\n")
    cli("import", tmp_path / "s.csv", "--scale", "1:5")
    app = shown("data", tab="Write trees", study="s", tree="a")
    assert labelled(app.selectbox, "Its truth").value == "4"
    labelled(app.selectbox, "Its truth").set_value("5")
    labelled(app.button, "Save the truth").click().run()
    app = shown("data", tab="Write trees", study="s")
    labelled(app.selectbox, "Its truth").set_value("3")
    write(app, "c")
    labelled(app.button, "Save tree").click().run()
    truths = load_study(workspace, "s").truths
    assert sorted(zip(truths["tree"], truths["choice"], strict=True)) == [("a", "5"), ("b", "2"), ("c", "3")]
    assert truths["credence"].isna().all()


def test_explore_names_the_trees_at_other_depths_and_offers_only_remedies_that_work(workspace):
    rows = "tree,depth,claim,truth,judge,credence\na,1,A,true,x,60\nb,1,B,false,x,40\nc,2,C,true,x,70\n"
    save_study(workspace, read(rows))
    assert "no version at depth 2: a, b." in text_of(shown("explore", study="study"))
    remedies = ("Lower the minimum to 1.", "Include more judges.", "Choose depth 1.")

    def offered(**parameters):
        text = text_of(shown("explore", study="study", **parameters))
        return [remedy for remedy in remedies if remedy in text]

    assert offered(min_judgments="2") == ["Lower the minimum to 1."]
    assert offered(exclude="x") == ["Include more judges."]
    save_study(workspace, read(rows.replace("x,70", ",")), overwrite=True)
    assert offered() == ["Choose depth 1."]
    assert "2 items, 2 judgments" in text_of(shown("explore", study="study", depth="1"))
