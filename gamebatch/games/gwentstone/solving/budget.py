"""How much work a search may do. It counts positions, not time, so any machine gives the same answer."""


class BudgetSpentError(Exception):
    pass


class Budget:
    def __init__(self, positions: int) -> None:
        self.limit = positions
        self.spent = 0

    def spend(self) -> None:
        if self.spent >= self.limit:
            raise BudgetSpentError
        self.spent += 1
