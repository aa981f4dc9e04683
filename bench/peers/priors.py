"""Priors, scores and thresholds of many stations with SciPy, in two ways. Prints both times and the results.

Both work on distinct counts only and use analytic derivatives. One calls scipy.optimize for each station.
The other takes Newton steps for all stations at once, so that no Python loop runs over stations.
"""

import json
import sys
import time

import numpy as np
from scipy import optimize, special

QUANTILE = 0.05
PERCENTILE = 75


def grouped(values, weights=None):
    """A stations × tracks table of whole numbers as (station, distinct value, total weight), and the way back."""
    width = values.max() + 1
    keys, back = np.unique(np.arange(len(values))[:, None] * width + values, return_inverse=True)
    totals = np.bincount(back.ravel(), None if weights is None else weights.ravel())
    return (keys // width, (keys % width).astype(float), totals), back


def term(table, x, functions):
    station, value, weight = table
    at = x[station] + value
    return [np.bincount(station, weight * function(at), len(x)) for function in functions]


def trigamma(x):
    # Shifted asymptotic series: far faster than special.polygamma, and exact enough for a Newton step.
    y = 1 / (x + 2)
    return 1 / x**2 + 1 / (x + 1) ** 2 + y * (1 + y * (0.5 + y * (1 / 6 - y * y / 30)))


PSI = (special.digamma, trigamma)
LOG = (np.log, np.reciprocal, lambda x: -1 / x**2)


def moments(family, hits, exposure):
    mean = hits.sum(1) / exposure.sum(1)
    chance = mean if family == "gamma" else mean * (1 - mean)
    excess = ((hits - mean[:, None] * exposure) ** 2 / exposure - chance[:, None]).sum(1) / exposure.sum(1)
    strength = (mean if family == "gamma" else chance) / np.maximum(excess, 1e-4)
    return mean * strength, strength * (1 if family == "gamma" else 1 - mean)


def fit_together(family, hits, exposure):
    count = hits.shape[1]
    by_hits, by_exposure = grouped(hits)[0], grouped(exposure)[0]
    third = grouped(exposure, hits)[0] if family == "gamma" else grouped(exposure - hits)[0]
    a, b = moments(family, hits, exposure)
    for _ in range(50):
        a1, a2 = term(by_hits, a, PSI)
        a1, a2 = a1 - count * PSI[0](a), a2 - count * PSI[1](a)
        if family == "gamma":
            l0, l1, l2 = term(by_exposure, b, LOG)
            s1, s2 = term(third, b, LOG[1:])
            dab = count / b - l1
            da, db, daa, dbb = a1 + count * np.log(b) - l0, a * dab - s1, a2, -a * (count / b**2 + l2) - s2
        else:
            b1, b2 = term(third, b, PSI)
            n1, n2 = term(by_exposure, a + b, PSI)
            n1, n2 = n1 - count * PSI[0](a + b), n2 - count * PSI[1](a + b)
            da, db = a1 - n1, b1 - count * PSI[0](b) - n1
            daa, dab, dbb = a2 - n2, -n2, b2 - count * PSI[1](b) - n2
        ga, gb = a * da, b * db
        haa, hab, hbb = a * a * daa - np.abs(ga), a * b * dab, b * b * dbb - np.abs(gb)
        step = np.array([hab * gb - hbb * ga, hab * ga - haa * gb]) / np.abs(haa * hbb - hab**2)
        length = np.abs(step).max(0)
        a, b = np.array([a, b]) * np.exp(step / np.maximum(1, length))
        if length.max() < 1e-4:
            break
    return a, b


def fit_one(family, hits, exposure, start):
    count = len(hits)
    k, k_weight = np.unique(hits, return_counts=True)
    n, back, n_weight = np.unique(exposure, return_inverse=True, return_counts=True)
    m, m_weight = (n, np.bincount(back, hits)) if family == "gamma" else np.unique(exposure - hits, return_counts=True)

    def rising(x, values, weight):
        return np.array([weight @ f(x + values) - count * f(x) for f in (special.gammaln, special.digamma)])

    def loss(logs):
        a, b = np.exp(logs)
        value, da = rising(a, k, k_weight)
        if family == "gamma":
            weight, log = a * n_weight + m_weight, np.log(b + n)
            value += count * a * np.log(b) - weight @ log
            da += count * np.log(b) - n_weight @ log
            db = count * a / b - weight @ (1 / (b + n))
        else:
            both = rising(a + b, n, n_weight)
            rest, db = rising(b, m, m_weight) - both
            value, da = value + rest, da - both[1]
        return -value / count, -np.array([a * da, b * db]) / count

    options = {"ftol": 1e-13, "gtol": 1e-7}
    return np.exp(optimize.minimize(loss, np.log(start), jac=True, method="L-BFGS-B", options=options).x)


def fit_each(family, hits, exposure):
    starts = zip(*moments(family, hits, exposure))
    return np.array([fit_one(family, *station) for station in zip(hits, exposure, starts)]).T


def judge(family, hits, exposure, a, b):
    if family == "gamma":
        (station, spins, _), back = grouped(hits)
        scores = special.gammaincinv(a[station] + spins, QUANTILE)[back].reshape(hits.shape) / (b[:, None] + exposure)
    else:
        width = exposure.max() + 1
        (station, pair, _), back = grouped(hits * width + exposure)
        k, n = np.divmod(pair, width)
        scores = special.betaincinv(a[station] + k, b[station] + n - k, QUANTILE)[back].reshape(hits.shape)
    thresholds = np.percentile(scores, PERCENTILE, axis=1)
    return thresholds, (scores > thresholds[:, None]).sum(1)


def run(fit, data):
    started = time.perf_counter()
    rows = []
    for family, (hits, exposure) in data.items():
        a, b = fit(family, hits, exposure)
        rows.append(np.column_stack([a, b, *judge(family, hits, exposure, a, b)]))
    return {"seconds": time.perf_counter() - started, "stations": np.vstack(rows).tolist()}


counts = np.fromfile(sys.argv[1], np.uint32).astype(np.int64).reshape(2, -1, 2, int(sys.argv[2]))
data = {family: (half[:, 0].copy(), half[:, 1].copy()) for family, half in zip(("gamma", "beta"), counts)}
ways = {"scipy.optimize per station": fit_each, "Newton on all stations at once": fit_together}
runs = {name: [run(fit, data) for _ in range(int(sys.argv[3]))] for name, fit in ways.items()}
print(json.dumps({name: min(tries, key=lambda result: result["seconds"]) for name, tries in runs.items()}))
