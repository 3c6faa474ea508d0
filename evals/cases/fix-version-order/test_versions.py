from versions import sort_versions


def test_major_versions():
    assert sort_versions(["2.0.0", "1.0.0"]) == ["1.0.0", "2.0.0"]


def test_ten_comes_after_nine():
    assert sort_versions(["1.10.0", "1.9.0"]) == ["1.9.0", "1.10.0"]


def test_a_candidate_comes_before_its_release():
    assert sort_versions(["3.1.0", "3.1.0-rc.1"]) == ["3.1.0-rc.1", "3.1.0"]
