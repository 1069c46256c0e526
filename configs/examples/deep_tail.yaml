# One probability by three routes, down to far below the range of doubles.
distribution: {type: normal, mean: 1/2, sd: 1/4, truncate: [0, 1]}
partition: {edges: [0, 1/5, 2/5, 4/5, 1]}
n: [800, 6400, 25600]
eta: [0.1, 0.2, 0.4, 0.6, 0.8, 0.95]
methods: [monte_carlo, exact, importance]
realizations: 1e5
