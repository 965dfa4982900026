"""Running sums, from which means and variances come in constant memory."""

from collections.abc import Sequence


class Sums:
    """The sums, and sums of products, of rows of numbers."""

    def __init__(self, width: int) -> None:
        self.count = 0
        self.totals = [0.0] * width
        self.products = [[0.0] * width for _ in range(width)]

    def add(self, row: Sequence[float]) -> None:
        self.count += 1
        for index, number in enumerate(row):
            self.totals[index] += number
            products = self.products[index]
            for column, other in enumerate(row):
                products[column] += number * other

    def squares(self, weights: Sequence[float]) -> float:
        """The sum over the rows of the square of each row's weighted total."""
        total = sum(
            weight * other * product
            for weight, products in zip(weights, self.products, strict=True)
            for other, product in zip(weights, products, strict=True)
        )
        # Rounding can take a sum of zeros just below zero.
        return max(0.0, total)
