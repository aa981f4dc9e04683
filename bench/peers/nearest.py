"""Exact Poincaré neighbours from FAISS and gensim, on one thread, in milliseconds a query.

Arguments: a file of points and a file of queries, both raw float32; their rank; how many neighbours.
"""

import json
import sys
import time

import faiss
import numpy as np
from gensim.models.poincare import PoincareKeyedVectors
from threadpoolctl import threadpool_limits

GENSIM_QUERIES = 20

rank, limit = int(sys.argv[3]), int(sys.argv[4])
points, queries = (np.fromfile(path, dtype=np.float32).reshape(-1, rank) for path in sys.argv[1:3])


def on_hyperboloid(ball, time_sign):
    """With the query's time negated, the largest inner product is the least distance."""
    ball = ball.astype(np.float64)
    norms = (ball**2).sum(axis=1, keepdims=True)
    return (np.hstack([time_sign * (1 + norms), 2 * ball]) / (1 - norms)).astype(np.float32)


def milliseconds_each(search, batches):
    search(batches[0])
    started = time.perf_counter()
    for batch in batches:
        search(batch)
    return 1000 * (time.perf_counter() - started) / sum(len(batch) for batch in batches)


faiss.omp_set_num_threads(1)
index = faiss.IndexFlatIP(rank + 1)
index.add(on_hyperboloid(points, 1))
lifted = on_hyperboloid(queries, -1)

vectors = PoincareKeyedVectors(rank, 0)
vectors.add_vectors([str(point) for point in range(len(points))], points)

with threadpool_limits(1):
    timings = {
        "faiss": milliseconds_each(lambda batch: index.search(batch, limit), lifted[:, None]),
        "faissBatched": milliseconds_each(lambda batch: index.search(batch, limit), [lifted]),
        "gensim": milliseconds_each(lambda batch: vectors.most_similar(batch[0], topn=limit), queries[:GENSIM_QUERIES, None]),
    }
json.dump(timings, sys.stdout)
