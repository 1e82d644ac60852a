from voirdire.core.frames import TEXT, conform


def test_writing_to_one_absent_column_leaves_its_likes_alone():
    number = ("float64", None)
    frame = conform({"row": [1, 2]}, {"row": ("int64", 0), "a": TEXT, "b": TEXT, "c": number, "d": number})
    frame.loc[0, "a"], frame.loc[0, "c"] = "written", 1.0
    assert list(frame["a"]) == ["written", ""]
    assert list(frame["b"]) == ["", ""]
    assert frame["d"].isna().all()
