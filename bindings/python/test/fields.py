"""The field that the tests of halos exchange between two ranks."""

import numpy as np

from gangway import MPI


def field(width, stagger=0):
    """Before and after an exchange, as a part of a periodic array of 8 by 5."""
    rows = (np.arange(4 + 2 * width + stagger) - width + 4 * MPI.COMM_WORLD.rank) % 8
    whole = 10.0 * rows[:, None] + (np.arange(5 + 2 * width) - width) % 5
    inner = np.full_like(whole, -1)
    inner[width:-width, width:-width] = whole[width:-width, width:-width]
    return inner, whole
