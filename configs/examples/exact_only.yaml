# Exact values need no simulation, and so no realizations.
distribution:
  type: mixture
  weights: [0.7, 0.3]
  components: [uniform, {type: beta, a: 8, b: 3}]
partition: {bins: 8}
n: {from: 100, to: 1e4, factor: 10}
eta: {from: 0.1, to: 0.9, step: 0.2}
methods: [exact]
