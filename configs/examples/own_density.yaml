# A density of your own, normalised for you, in bins of equal probability.
distribution: {type: formula, pdf: "1 + sin(6*x)^2", support: [0, 1]}
partition: {quantiles: 6}
n: [100, 400, 1600]
eta: {from: 0.1, to: 0.9, step: 0.1}
realizations: 1e5
