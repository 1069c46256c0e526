experiment: accuracy
distribution: {type: gamma, shape: 2}
n: [20, 80]
estimators: [knn, vasicek]
baseline: knn
epsilon: 0.2
cases: {few: {realizations: 100}, many: {realizations: 1000}}
