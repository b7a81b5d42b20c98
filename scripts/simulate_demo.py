"""Run the simulation study behind `ranklens demo` and store its results.

The model is y = slope x + 0.5 z + e, with x, z and e standard normal and corr(x, z) = 0.5. Part of
x is missing. Six estimators of the slope see the same samples. All but the runtimes are repeatable.
"""

import csv
import gzip
import io
import time
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, stdtrit

Array = NDArray[np.float64]
# The estimate, its standard error and the degrees of freedom.
Fit = tuple[float, float, float]

RESULTS = Path(__file__).parents[1] / "src" / "ranklens" / "demo" / "results.csv.gz"
REPLICATES, IMPUTATIONS = 200, 10
SAMPLE_SIZES = (25, 200)
SLOPES = {"weak": 0.2, "strong": 0.8}
# The chance that x is missing: about 20%, 40% and 65% on average.
MISSINGNESS: dict[str, Callable[[Array, Array], Array]] = {
    "random": lambda y, z: np.full(len(y), 0.2),
    "by outcome": lambda y, z: expit(-0.55 + 1.2 * y),
    "by covariate": lambda y, z: expit(0.9 + 1.5 * z),
}


class NoEstimate(Exception):
    """The estimator cannot give an answer on this sample."""


def design(*columns: Array) -> Array:
    return np.column_stack([np.ones(len(columns[0])), *columns])


def least_squares(predictors: Array, response: Array) -> tuple[Array, Array, float, int]:
    """Coefficients, (X'X)^-1, the residual sum of squares and its degrees of freedom."""
    df = len(response) - predictors.shape[1]
    if df < 1 or np.linalg.matrix_rank(predictors) < predictors.shape[1]:
        raise NoEstimate
    inverse = np.linalg.inv(predictors.T @ predictors)
    coefficients = inverse @ predictors.T @ response
    return coefficients, inverse, float(((response - predictors @ coefficients) ** 2).sum()), df


def slope_fit(y: Array, x: Array, *others: Array) -> Fit:
    coefficients, inverse, squares, df = least_squares(design(x, *others), y)
    return coefficients[1], np.sqrt(inverse[1, 1] * squares / df), df


def mean_filled(x: Array) -> Array:
    if np.isnan(x).all():
        raise NoEstimate
    return np.where(np.isnan(x), np.nanmean(x), x)


def complete_cases(y: Array, x: Array, z: Array, _: np.random.Generator) -> Fit:
    seen = ~np.isnan(x)
    return slope_fit(y[seen], x[seen], z[seen])


def mean_imputation(y: Array, x: Array, z: Array, _: np.random.Generator) -> Fit:
    return slope_fit(y, mean_filled(x), z)


def missing_indicator(y: Array, x: Array, z: Array, _: np.random.Generator) -> Fit:
    indicator = [np.isnan(x).astype(float)] if np.isnan(x).any() else []
    return slope_fit(y, mean_filled(x), z, *indicator)


def regression_imputation(y: Array, x: Array, z: Array, _: np.random.Generator) -> Fit:
    seen, predictors = ~np.isnan(x), design(y, z)
    coefficients = least_squares(predictors[seen], x[seen])[0]
    return slope_fit(y, np.where(seen, x, predictors @ coefficients), z)


def multiple_imputation(y: Array, x: Array, z: Array, rng: np.random.Generator) -> Fit:
    """Bayesian normal imputation, Rubin's rules, and Barnard and Rubin's degrees of freedom."""
    seen, predictors = ~np.isnan(x), design(y, z)
    coefficients, inverse, squares, df = least_squares(predictors[seen], x[seen])
    root, fits = np.linalg.cholesky(inverse), []
    for _ in range(IMPUTATIONS):
        sigma = np.sqrt(squares / rng.chisquare(df))
        drawn = coefficients + sigma * root @ rng.standard_normal(3)
        imputed = predictors @ drawn + sigma * rng.standard_normal(len(x))
        fits.append(slope_fit(y, np.where(seen, x, imputed), z))
    estimates, errors, dfs = np.array(fits).T
    between = (1 + 1 / IMPUTATIONS) * estimates.var(ddof=1)
    total = (errors**2).mean() + between
    lost = between / total
    observed_df = (dfs[0] + 1) / (dfs[0] + 3) * dfs[0] * (1 - lost)
    return estimates.mean(), np.sqrt(total), 1 / (lost**2 / (IMPUTATIONS - 1) + 1 / observed_df)


def inverse_weighting(y: Array, x: Array, z: Array, rng: np.random.Generator) -> Fit:
    """Complete cases weighted by their inverse chance of being seen, with a sandwich variance."""
    seen = ~np.isnan(x)
    if seen.all():
        return complete_cases(y, x, z, rng)
    root = 1 / np.sqrt(chance_of(seen.astype(float), design(y, z))[seen])
    predictors, response = design(x[seen], z[seen]) * root[:, None], y[seen] * root
    coefficients, inverse, _, df = least_squares(predictors, response)
    influence = (predictors @ inverse)[:, 1] * (response - predictors @ coefficients)
    return coefficients[1], np.sqrt((influence**2).sum() * seen.sum() / df), df


def chance_of(event: Array, predictors: Array) -> Array:
    """Logistic regression by Newton's method. Separated data have no estimate."""
    coefficients = np.zeros(predictors.shape[1])
    for _ in range(25):
        chance = expit(predictors @ coefficients)
        information = predictors.T * (chance * (1 - chance)) @ predictors
        if np.linalg.cond(information) > 1e12:
            break
        step = np.linalg.solve(information, predictors.T @ (event - chance))
        coefficients += step
        if np.abs(step).max() < 1e-8:
            return chance
    raise NoEstimate


ESTIMATORS = {
    "Complete cases": complete_cases,
    "Mean imputation": mean_imputation,
    "Missing indicator": missing_indicator,
    "Regression imputation": regression_imputation,
    "Multiple imputation": multiple_imputation,
    "Inverse weighting": inverse_weighting,
}


def simulate(replicates: int = REPLICATES) -> Iterator[list[object]]:
    """One row per scenario, replicate and estimator. A failed run's metrics are blank."""
    for index, (n, signal, pattern) in enumerate(product(SAMPLE_SIZES, SLOPES, MISSINGNESS)):
        slope = SLOPES[signal]
        for replicate in range(1, replicates + 1):
            rng = np.random.default_rng([index, replicate])
            z, own, noise = rng.standard_normal((3, n))
            x = 0.5 * z + np.sqrt(0.75) * own
            y = slope * x + 0.5 * z + noise
            x[rng.random(n) < MISSINGNESS[pattern](y, z)] = np.nan
            for name, estimator in ESTIMATORS.items():
                keys = [name, n, signal, pattern, replicate]
                start = time.perf_counter()
                try:
                    estimate, se, df = estimator(y, x, z, rng)
                except NoEstimate:
                    yield [*keys, "", "", ""]
                    continue
                elapsed = 1000 * (time.perf_counter() - start)
                covered = int(abs(estimate - slope) <= stdtrit(df, 0.975) * se)
                yield [*keys, f"{(estimate - slope) ** 2:.5g}", covered, f"{elapsed:.3g}"]


def main() -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    keys = ["estimator", "n", "signal", "missingness", "replicate"]
    writer.writerow([*keys, "squared_error", "coverage", "runtime_ms"])
    writer.writerows(simulate())
    RESULTS.write_bytes(gzip.compress(text.getvalue().encode(), mtime=0))


if __name__ == "__main__":
    main()
