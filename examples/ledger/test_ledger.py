import unittest

from ledger import Account


class AccountTest(unittest.TestCase):
    def setUp(self) -> None:
        self.account = Account(500)

    def test_withdraws(self) -> None:
        self.account.withdraw(120)
        self.assertEqual(self.account.cents, 380)

    def test_refuses_an_overdraft(self) -> None:
        with self.assertRaises(ValueError) as caught:
            self.account.withdraw(501)
        self.assertEqual(str(caught.exception), "1 cents short")

    def test_pays_interest(self) -> None:
        for percent, cents in [(0, 0), (1.5, 7.5), (10, 50)]:
            with self.subTest(percent=percent):
                self.assertAlmostEqual(self.account.interest(percent) - cents, 0)


if __name__ == "__main__":
    unittest.main()
