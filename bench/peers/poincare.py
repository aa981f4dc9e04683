"""gensim's Poincaré trainer, as a peer. It has no parallel mode.

speed PAIRS RANK NEGATIVES            links a second at each batch size
train PAIRS RANK EPOCHS BURN_IN OUT   seconds to train; the vectors go to OUT as word2vec text
"""

import json
import random
import sys
import time

from gensim import utils
from gensim.models.poincare import PoincareModel

BATCH_SIZES = [10, 50, 250, 1000]
FASTEST_BATCH = 50
TIMED_LINKS = 50_000


def read_pairs(path):
    with utils.open(path, encoding="utf-8") as lines:
        return [tuple(line.split()) for line in lines]


def seconds_to_train(model, **options):
    started = time.perf_counter()
    model.train(**options)
    return time.perf_counter() - started


def speed(path, rank, negatives):
    model = PoincareModel(read_pairs(path), size=int(rank), negative=int(negatives), burn_in=0)
    # Part of an epoch is timed. Points, negatives and the check for true links still span the whole graph.
    model.all_relations = random.Random(1).sample(model.all_relations, min(TIMED_LINKS, len(model.all_relations)))
    links = len(model.all_relations)
    return {size: links / seconds_to_train(model, epochs=1, batch_size=size) for size in BATCH_SIZES}


def train(path, rank, epochs, burn_in, out):
    model = PoincareModel(read_pairs(path), size=int(rank), burn_in=int(burn_in))
    seconds = seconds_to_train(model, epochs=int(epochs), batch_size=FASTEST_BATCH)
    model.kv.save_word2vec_format(out)
    return seconds


json.dump({"speed": speed, "train": train}[sys.argv[1]](*sys.argv[2:]), sys.stdout)
