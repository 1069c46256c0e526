# Product partitions of a box, with volumes for widths.
n: [200, 800, 3200]
eta: {from: 0.2, to: 0.8, step: 0.2}
realizations: 1e5
cases:
  correlated:
    distribution:
      type: multivariate_normal
      covariance: [[1, 0.6], [0.6, 1]]
      truncate: [[-1.5, 1.5], [-1, 1]]
    partition: {bins: [4, 3]}
  product:
    distribution:
      type: product
      factors: [{type: exponential, truncate: [0, 2]}, {type: laplace, truncate: [-1, 1]}]
    partition: [{quantiles: 3}, {edges: [-1, -0.3, 0.3, 1]}]
  blocks:
    distribution: {type: blocks, weights: [[1, 2], [3, 4]]}
    partition: {bins: 2}
