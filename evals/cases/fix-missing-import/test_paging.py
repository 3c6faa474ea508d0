from paging import page_count


def test_full_pages():
    assert page_count(40, 10) == 4


def test_partly_filled_page():
    assert page_count(41, 10) == 5
