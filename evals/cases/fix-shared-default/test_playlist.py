from playlist import Playlist


def test_a_track_is_added_once():
    playlist = Playlist("Morning", ["Dawn"])
    playlist.add("Dawn")
    assert playlist.tracks == ["Dawn"]


def test_playlists_are_independent():
    Playlist("Morning").add("Dawn")
    assert Playlist("Evening").tracks == []


def test_the_given_list_is_left_alone():
    favourites = ["Dawn"]
    Playlist("Morning", favourites).add("Noon")
    assert favourites == ["Dawn"]
