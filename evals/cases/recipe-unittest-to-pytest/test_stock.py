import unittest

from stock import Stock


class StockTest(unittest.TestCase):
    def setUp(self):
        self.stock = Stock(bolts=10, nuts=20)

    def test_taking_lowers_the_count(self):
        self.stock.take("bolts", 4)
        self.assertEqual(self.stock.counts["bolts"], 6)

    def test_taking_too_many_changes_nothing(self):
        with self.assertRaisesRegex(ValueError, "not enough nuts"):
            self.stock.take("nuts", 21)
        self.assertEqual(self.stock.counts["nuts"], 20)

    def test_share(self):
        self.assertAlmostEqual(self.stock.share("bolts"), 0.333, delta=0.001)


if __name__ == "__main__":
    unittest.main()
