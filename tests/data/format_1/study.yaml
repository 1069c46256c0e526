distribution: {type: normal, mean: 1/2, sd: 1/4, truncate: [0, 1]}
partition: {bins: 4}
n: [50, 200]
eta: [0.3, 0.6]
methods: [monte_carlo, exact, importance]
realizations: 3e6
