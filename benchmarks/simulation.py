"""How often the report's test errs and how often it finds a real gap, on surveys of 500 rows."""

from multiprocessing import get_context

import numpy as np
from simulated import compare

STUDIES = 200
# The first strength is about 10 points of accuracy above the second.
STRONG, WEAK = 1.0, 0.66


def errors_and_power():
    print("| Methods | Studies | True gap in points | Studies that told the last from the best |")
    print("|---|---|---|---|")
    cases = {
        "2 equal": ([STRONG] * 2, STUDIES),
        "2 unequal": ([STRONG, WEAK], STUDIES),
        "7 equal, any told apart": ([STRONG] * 7, STUDIES // 4),
        "7, the best alone ahead": ([STRONG] + [WEAK] * 6, STUDIES // 4),
    }
    with get_context("spawn").Pool() as pool:
        for name, (strengths, count) in cases.items():
            standings = pool.starmap(compare, [(strengths, seed) for seed in range(count)])
            equal = len(set(strengths)) == 1
            found = [s["apart"].any() if equal else s["apart"].iloc[-1] for s in standings]
            gap = (
                0 if equal else np.mean([s["mean"].iloc[0] - s["mean"].iloc[-1] for s in standings])
            )
            print(f"| {name} | {count} | {100 * gap:.1f} | {np.mean(found):.1%} |", flush=True)
