import unittest

from launcher import costs


class ChangesTest(unittest.TestCase):
    def test_a_tenth_more_or_less_passes(self) -> None:
        self.assertEqual(costs.changes({"a": 100, "b": 100}, {"a": 109, "b": 91}), [])

    def test_losses_gains_and_other_kernels_are_named(self) -> None:
        recorded = {"slower": 100.0, "faster": 100.0, "gone": 5.0}
        measured = {"slower": 111.0, "faster": 89.0, "new": 7.0}
        self.assertEqual(
            [line.strip() for line in costs.changes(recorded, measured)],
            [
                "slower: from 100.0 to 111.0",
                "faster: from 100.0 to 89.0",
                "gone: from 5.0 to 0.0",
                "new: from 0.0 to 7.0",
            ],
        )
