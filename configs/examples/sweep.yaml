# The product of any keys; each becomes an axis of the results. Try it with --shard and merge.
distribution: {type: normal, mean: 1/2, truncate: [0, 1]}
partition: {bins: 4}
n: [100, 1000]
eta: [0.25, 0.5, 0.75]
realizations: 1e5
sweep:
  distribution.sd: [0.2, 0.4]
  partition.bins: {from: 2, to: 8, factor: 2}
