class Playlist:
    def __init__(self, name, tracks=[]):
        self.name = name
        self.tracks = tracks

    def add(self, track):
        if track not in self.tracks:
            self.tracks.append(track)
