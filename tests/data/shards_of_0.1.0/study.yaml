experiment: fano
family: [normal, {type: normal, mean: 0.5}, {type: normal, sd: 2}]
n: 5
cases: {few: {realizations: 700}, many: {realizations: 3000}}
