"""An account that keeps whole cents."""


class Account:
    def __init__(self, cents: int = 0) -> None:
        self.cents = cents

    def withdraw(self, cents: int) -> None:
        if cents > self.cents:
            raise ValueError(f"{cents - self.cents} cents short")
        self.cents -= cents

    def interest(self, percent: float) -> float:
        return self.cents * percent / 100
