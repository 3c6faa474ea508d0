class Stock:
    def __init__(self, **counts):
        self.counts = counts

    def take(self, item, count):
        if count > self.counts.get(item, 0):
            raise ValueError(f"not enough {item}")
        self.counts[item] -= count

    def share(self, item):
        return self.counts[item] / sum(self.counts.values())
