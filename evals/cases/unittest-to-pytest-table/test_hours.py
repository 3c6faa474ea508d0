import unittest

from hours import is_open


class HoursTest(unittest.TestCase):
    def test_boundaries(self):
        checks = {8: self.assertFalse, 9: self.assertTrue, 16: self.assertTrue, 17: self.assertFalse}
        for hour, check in checks.items():
            check(is_open(hour))
