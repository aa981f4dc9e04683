"""Baselines for the quality suite. Reads a job as JSON, tunes each baseline on its validation part, and prints
the top ten for every test case. The suite scores those lists with the scorer that it uses for Horotone's own."""

import itertools
import json
import sys

import numpy as np
import scipy.sparse as sp
from implicit.cpu.als import AlternatingLeastSquares
from threadpoolctl import threadpool_limits

CUTOFF = 10


def sparse(rows, width):
    values = rows.get("values") or np.ones(len(rows["items"]))
    shape = (len(rows["offsets"]) - 1, width)
    return sp.csr_matrix((np.float32(values), rows["items"], rows["offsets"]), shape=shape)


def with_values(matrix, change):
    result = matrix.copy()
    result.data = np.float32(change(result.data))
    return result


def unit_rows(dense):
    return dense / (np.linalg.norm(dense, axis=1, keepdims=True) + 1e-12)


class Part:
    """The validation or the test part: what may be learnt from, and the cases."""

    def __init__(self, job, name):
        self.width, self.cases = job["entityCount"], job[name]["cases"]
        self.candidates = np.array(job["candidates"])
        self.counts = sparse(job[name]["counts"], self.width)
        self.parents = sparse(job["parents"], self.width)
        self.rows = [case["group"] for case in self.cases]
        known = [case["known"] for case in self.cases]
        self.known = sparse({"offsets": np.cumsum([0, *map(len, known)]), "items": np.concatenate(known)}, self.width)

    def lists(self, scores):
        scores = np.where(self.known[:, self.candidates].toarray() > 0, -np.inf, scores)
        top = np.argpartition(-scores, CUTOFF, axis=1)[:, :CUTOFF]
        order = np.argsort(-np.take_along_axis(scores, top, 1), axis=1)
        return self.candidates[np.take_along_axis(top, order, 1)].tolist()

    def ndcg(self, scores):
        worth = 1 / np.log2(np.arange(2, CUTOFF + 2))
        pairs = zip(self.lists(scores), (set(case["relevant"]) for case in self.cases))
        return np.mean([worth[[item in wanted for item in top]].sum() / worth[: len(wanted)].sum() for top, wanted in pairs])


WEIGHTINGS = {"binary": np.ones_like, "log": np.log1p, "root": np.sqrt}


def als(confidences, part, rank, regularisation, iterations, cosine=True):
    used = np.union1d(confidences.indices, part.candidates)
    model = AlternatingLeastSquares(factors=rank, regularization=regularisation, iterations=iterations, random_state=1)
    with threadpool_limits(1, "blas"):
        model.fit(confidences[:, used], show_progress=False)
    columns = model.item_factors[np.searchsorted(used, part.candidates)]
    return model.user_factors[part.rows] @ (unit_rows(columns) if cosine else columns).T


def cmf(part, rank, weighting, scale, regularisation):
    """Listener x [genres, artists, tracks], ranked by cosine."""
    plays = with_values(part.counts, WEIGHTINGS[weighting])
    artists = plays @ part.parents
    collective = plays + artists + artists @ part.parents
    return als(with_values(collective, lambda count: 1 + scale * np.log2(1 + count)), part, rank, regularisation, 15)


def als_dot(part, rank, scale, regularisation, side):
    """Plain implicit ALS, ranked by dot product. With `side`, a listener's artists and genres are columns too."""
    plays = with_values(part.counts, np.ones_like)
    artists = plays @ part.parents
    counts = plays + artists + artists @ part.parents if side else plays
    return als(with_values(counts, lambda count: 1 + scale * np.log2(1 + count)), part, rank, regularisation, 15, cosine=False)


def ease(part, weighting, regularisation, side):
    """Steck 2019, in its dual form. With `side`, a listener's artists and genres are inputs too, at those weights."""
    x = with_values(part.counts, WEIGHTINGS[weighting])
    artists = x @ part.parents
    inputs = x + side[0] * artists.sqrt() + side[1] * (artists @ part.parents).sqrt()
    inverse = np.linalg.inv((inputs @ inputs.T).toarray() + regularisation * np.eye(x.shape[0], dtype="f"))
    items = x[:, part.candidates]
    solved = (items.T @ inverse).T
    leverage = np.asarray(items.multiply(solved).sum(axis=0))
    return (items.toarray() - regularisation * solved / (1 - leverage))[part.rows]


def item_knn(part, weighting, neighbours):
    """Cosine between artists' rows over stations, summed over the seeds."""
    rows = unit_rows(with_values(part.counts, WEIGHTINGS[weighting]).T.toarray())
    seeds = np.unique(part.known.indices)
    similar = rows[seeds] @ rows[part.candidates].T
    if neighbours:
        similar[similar < -np.partition(-similar, neighbours, axis=1)[:, [neighbours]]] = 0
    return part.known[:, seeds] @ similar


def asymmetric(part, weighting, offset, power):
    """Cosine over stations or listeners, with (length + offset) ** power for the candidate's length."""
    rows = with_values(part.counts, WEIGHTINGS[weighting]).T.tocsr()
    lengths = np.sqrt(np.asarray(rows.multiply(rows).sum(axis=1))).ravel()
    profiles = (part.known @ sp.diags(1 / (lengths + 1e-12)) @ rows).toarray()
    return (rows[part.candidates] @ profiles.T).T / (lengths[part.candidates] + offset + 1e-12) ** power


CMF_GRID = {"weighting": ["binary", "log"], "scale": [5, 20, 80], "regularisation": [30, 100, 300, 1000]}
BASELINES = {
    "cmf": (cmf, {"rank": [100], **CMF_GRID}),
    "cmf15": (cmf, {"rank": [15], **CMF_GRID}),
    "ease": (ease, {"weighting": ["binary", "log"], "regularisation": [30, 100, 300, 1000, 3000, 10000], "side": [(0, 0)]}),
    "sideEase": (ease, {"weighting": ["binary"], "regularisation": [30, 60, 120], "side": [(2, 0), (2, 1), (4, 1), (3, 2)]}),
    "alsDot": (als_dot, {"rank": [32, 100], "scale": [2, 8, 30], "regularisation": [10, 50, 200], "side": [False, True]}),
    "asymmetric": (asymmetric, {"weighting": ["binary", "root"], "offset": [0, 2, 6], "power": [0.6, 0.7, 0.8, 0.9, 1]}),
    "itemKnn": (item_knn, {"weighting": list(WEIGHTINGS), "neighbours": [500, 4000, None]}),
}

with open(sys.argv[1], encoding="utf-8") as file:
    job = json.load(file)
validation, test = Part(job, "validation"), Part(job, "test")
results = {}
for name in job["baselines"]:
    model, grid = BASELINES[name]
    tried = [dict(zip(grid, values)) for values in itertools.product(*grid.values())]
    scores = [validation.ndcg(model(validation, **settings)) for settings in tried]
    best = tried[np.argmax(scores)]
    print(name, best, f"validation {max(scores):.4f}", file=sys.stderr)
    results[name] = {"settings": best, "lists": test.lists(model(test, **best))}
if "sameMatrix" in job:
    settings = job["sameMatrix"]["settings"]
    scores = als(sparse(job["sameMatrix"]["confidences"], test.width), test, **settings)
    results["sameMatrix"] = {"settings": settings, "lists": test.lists(scores)}
json.dump(results, sys.stdout)
