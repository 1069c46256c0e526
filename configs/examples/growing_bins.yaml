# Bins that grow with n, and every estimator of counts on the same counts.
distribution: {type: beta, a: 2, b: 5}
partition: {bins: ceil(n^(1/3))}
n: {from: 30, to: 30000, factor: 10}
estimators: [plugin, miller_madow, jackknife, grassberger, chao_shen, dirichlet, shrinkage]
realizations: 2e4
