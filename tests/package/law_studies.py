"""A small study of a law that the user supplies."""

import entrosim
import numpy as np
from scipy import stats

STUDY = {
    "experiment": "accuracy",
    "distribution": "mine",
    "n": [20, 600],
    "estimators": ["knn"],
    "realizations": 500,
}
NORMAL_ENTROPY = np.log(2 * np.pi * np.e) / 2


def normal(rng, shape):
    return rng.normal(size=shape)


def log_normal_density(points):
    return stats.norm.logpdf(points).sum(axis=-1)


NORMAL = entrosim.Law(normal, entropy=NORMAL_ENTROPY, version="1")


def run(law, settings=None, **options):
    study = STUDY | (settings or {})
    return entrosim.run(study, distributions={"mine": law}, quiet=True, **options)["default"]
