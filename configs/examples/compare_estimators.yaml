# Estimators side by side on the same samples, with paired differences and a bound of your own.
experiment: accuracy
distribution: {type: gamma, shape: 2}
n: {from: 50, to: 1600, factor: 2}
estimators:
  - vasicek
  - ebrahimi
  - {type: knn, k: 1}
  - {type: knn, k: 4}
  - {type: miller_madow, partition: {bins: scott}}
baseline: knn(k=4)
epsilon: [0.05, 0.1]
bounds: [{quantity: variance, at_most: "log(n)^2/n"}]
realizations: 2000
