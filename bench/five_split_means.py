"""five_split_means.py DIR: where the paper's RMSE on ESOL falls among means of five splits."""

import itertools
import sys

import h5py
import numpy as np

PAPER = 0.4784

with h5py.File(f"{sys.argv[1]}/results.h5") as results:
    rmse = results["best/esol/mogat/rmse"][()]
means = np.mean(list(itertools.combinations(rmse, 5)), axis=1)
print(f"{len(rmse)} splits: mean {rmse.mean():.3f}, from {rmse.min():.3f} to {rmse.max():.3f}")
print("least, 2.5% and 97.5% of the means:", np.quantile(means, [0, 0.025, 0.975]).round(3))
print(f"{np.sum(means <= PAPER)} of {len(means)} reach {PAPER}")
