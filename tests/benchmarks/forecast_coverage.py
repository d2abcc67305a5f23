"""How often the default 95% forecasts of a made-up monthly series hold what comes next.

python tests/benchmarks/forecast_coverage.py [--trials 2000]
"""

import argparse
from multiprocessing import Pool

import numpy as np
from corrected_coverage import drifting

from slr_desktop.model import analyse
from slr_desktop.model.inference.forecast_total import forecast_total
from slr_desktop.model.questions import Questions

AHEAD = 12
CASES = [
    *((count, rho, None) for count in (24, 48, 120) for rho in (0.5, 0.8, 0.95, 1)),
    *((48, rho, "month") for rho in (0.5, 0.8, 1)),
]
COLUMNS = ("next month", "in 6 months", "in a year", "the year's total", "textbook, in a year")


def coverage(case, trials):
    count, rho, season = case
    random = np.random.default_rng([count, round(100 * rho)])
    months = np.datetime64("2010-01") + np.arange(count + AHEAD)
    pattern = 3 * np.sin(np.arange(len(months)) * np.pi / 6) if season else 0
    seconds = months[count:].astype("datetime64[s]").astype(float)

    def trial():
        y = 100 + 0.3 * np.arange(len(months)) + pattern + drifting(random, len(months), rho)
        analysis, new = analyse(months[:count], y[:count], season=season), y[count:]
        line = analysis.corrected or analysis.fit
        held, textbook = (
            (at.new_low <= new) & (new <= at.new_high)
            for at in (line.predict(seconds), analysis.fit.predict(seconds))
        )
        total = forecast_total(line, Questions(predict_at=tuple(seconds)))
        return (*held[[0, 5, 11]], total.low <= new.sum() <= total.high, textbook[11])

    return np.mean([trial() for _ in range(trials)], axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trials", type=int, default=2000)
    trials = parser.parse_args().trials
    with Pool(2) as pool:
        results = pool.starmap(coverage, [(case, trials) for case in CASES])
    print("| months | correlation | season |", " | ".join(COLUMNS), "|")
    print("|---:|---:|---|" + "---:|" * len(COLUMNS))
    for (count, rho, season), shares in zip(CASES, results, strict=True):
        cells = [str(count), str(rho), season or "", *(f"{share:.1%}" for share in shares)]
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
