# A discrete law needs no partition. With far more symbols than points, a realization costs O(n).
distribution: {type: zipf, size: 1e5, exponent: 1.1}
n: [100, 300, 1000]
estimators: [plugin, grassberger, chao_shen]
units: bits
realizations: 5000
