# The table of framework/estimators/mst_constant.cpp: the mean of L/n^alpha for the minimal spanning
# tree of uniform points on the torus. It takes a few minutes.
experiment: entropic_graphs
torus: true
n: 16384
partition: {bins: 1}
cases:
  d2: {distribution: {type: uniform, dimension: 2}, gamma: [0.5, 1, 1.5], realizations: 1000}
  d3: {distribution: {type: uniform, dimension: 3}, gamma: [0.5, 1, 1.5, 2], realizations: 500}
  d4: {distribution: {type: uniform, dimension: 4}, gamma: [0.5, 1, 2, 3], realizations: 400}
  d5: {distribution: {type: uniform, dimension: 5}, gamma: [0.5, 1, 2, 2.5, 3, 4], realizations: 300}
  d6: {distribution: {type: uniform, dimension: 6}, gamma: [0.5, 1, 2, 3, 4, 5], realizations: 200}
