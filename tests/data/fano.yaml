# Values in nats from closed forms, high-precision arithmetic and simulations in Python that share
# no code with entrosim. Those with a standard error or a number of replicates are simulated.
example_as_variances:
  mean_variance:
  - [0.89, 0.59]
  - [0.9, 0.6]
  - [0.91, 0.61]
  delta: 0.1
  delta_l1: 1.0e-06
  kl_max: 0.000619925459424
  kl_mean: 0.000203755158326
  alpha: 7.54727290704e-05
  l1_min: 0.0123619234192
  recovery_threshold: 476.837779038
  recovery_n: 477
  estimation_threshold: 607.09279547
  estimation_n: 608
  first_n_with_bayes_error_below_delta: 27127
  values:
  - n: 2
    fano_mean_kl: 0.368699314553
    fano_max_kl: 0.367941685487
    l1_bound: 1.38847815712e-05
    bayes_error: 0.660452678537
    ml_errors: [0.377689279842, 0.990994243888, 0.612674511882]
    ml_worst_l1_risk: 0.0151214530141
  - n: 18
    fano_mean_kl: 0.365731859549
    fano_max_kl: 0.358913197955
    l1_bound: 1.35440792745e-05
    bayes_error: 0.647062254591
    ml_errors: [0.446999525848, 0.970704169075, 0.523483068849]
    ml_worst_l1_risk: 0.0126510020798
  - n: 22
    fano_mean_kl: 0.364989995798
    fano_max_kl: 0.356656076072
    l1_bound: 1.34589037003e-05
    bayes_error: 0.644970739315
    ml_errors: [0.44909787817, 0.967556130075, 0.5182582097]
    ml_worst_l1_risk: 0.0124820779924
  - n: 100
    fano_mean_kl: 0.350523652655
    fano_max_kl: 0.312642199353
    l1_bound: 1.17979800039e-05
    bayes_error: 0.620281512945
    ml_errors: [0.448891485573, 0.930467788799, 0.481485264464]
    ml_worst_l1_risk: 0.0115706058112
  - n: 477
    fano_mean_kl: 0.280602994129
    fano_max_kl: 0.0999084618795
    l1_bound: 3.77018213763e-06
    bayes_error: 0.565759226332
    ml_errors: [0.416600925085, 0.84865683939, 0.432019914522]
    ml_worst_l1_risk: 0.0105521768103
  - n: 607
    fano_mean_kl: 0.256492422223
    fano_max_kl: 0.0265520006816
    l1_bound: 1.00197597686e-06
    bayes_error: 0.553018093745
    ml_errors: [0.407846856272, 0.829542246919, 0.421665178044]
    ml_worst_l1_risk: 0.010314398942
  - n: 1000
    fano_mean_kl: 0.183604308693
    fano_max_kl: 0.0
    l1_bound: 0.0
    bayes_error: 0.521507770721
    ml_errors: [0.385570595574, 0.782271461758, 0.396681254833]
    ml_worst_l1_risk: 0.00972645881201
  - n: 10000
    fano_mean_kl: 0.0
    fano_max_kl: 0.0
    l1_bound: 0.0
    bayes_error: 0.254730939849
    ml_errors: [0.188507898953, 0.382089428572, 0.193595492023]
    ml_worst_l1_risk: 0.00475040710965
  - n: 30000
    fano_mean_kl: 0.0
    fano_max_kl: 0.0
    l1_bound: 0.0
    bayes_error: 0.0867092457378
    ml_errors: [0.0635756224375, 0.130056505076, 0.0664956096995]
    ml_worst_l1_risk: 0.00161684824708
example_as_standard_deviations:
  mean_variance:
  - [0.89, 0.3481]
  - [0.9, 0.36]
  - [0.91, 0.3721]
  delta: 0.1
  delta_l1: 1.0e-06
  kl_max: 0.00171097990477
  kl_mean: 0.000555864330945
  alpha: 0.000204888876487
  l1_min: 0.0198301592759
  recovery_threshold: 172.768761583
  recovery_n: 173
  estimation_threshold: 230.7105567
  estimation_n: 231
  first_n_with_bayes_error_below_delta: 9947
  values:
  - n: 18
    fano_mean_kl: 0.359962795092
    fano_max_kl: 0.341037027973
    l1_bound: 3.4937346751e-05
    bayes_error: 0.634368034395
    ml_errors: [0.433312387154, 0.951549436281, 0.518242279749]
    ml_worst_l1_risk: 0.0197544220855
  - n: 100
    fano_mean_kl: 0.318473294558
    fano_max_kl: 0.213330143899
    l1_bound: 2.18544867522e-05
    bayes_error: 0.590257940916
    ml_errors: [0.424483919932, 0.885380762423, 0.460909140395]
    ml_worst_l1_risk: 0.0177105302539
  - n: 1000
    fano_mean_kl: 0.0
    fano_max_kl: 0.0
    l1_bound: 0.0
    bayes_error: 0.432066634397
    ml_errors: [0.317586666258, 0.648082226387, 0.330531010546]
    ml_worst_l1_risk: 0.012960812375
ladder8:
  mean_variance:
  - [0.0, 1.0]
  - [0.05, 1.0]
  - [0.1, 1.0]
  - [0.15, 1.0]
  - [0.2, 1.0]
  - [0.25, 1.0]
  - [0.3, 1.0]
  - [0.35, 1.0]
  delta: 0.1
  delta_l1: 1.0e-05
  kl_max: 0.06125
  kl_mean: 0.013125
  alpha: 0.000624902353922
  l1_min: 0.039890072781
  recovery_threshold: 19.2383707257
  recovery_n: 20
  estimation_threshold: 21.5468054537
  estimation_n: 22
  first_n_with_bayes_error_below_delta: 3991
  values:
  - n: 1
    fano_mean_kl: 0.660354875863
    fano_max_kl: 0.637211642915
    l1_bound: 0.000199097527802
    bayes_error: 0.857548093158
    ml_errors: [0.490027481805, 0.98005496361, 0.98005496361, 0.98005496361, 0.98005496361, 0.98005496361, 0.98005496361, 0.490027481805]
    ml_worst_l1_risk: 0.129540912884
  - n: 5
    fano_mean_kl: 0.635107712647
    fano_max_kl: 0.519391547909
    l1_bound: 0.000162284500448
    bayes_error: 0.835992602369
    ml_errors: [0.477710058497, 0.955420116994, 0.955420116994, 0.955420116994, 0.955420116994, 0.955420116994, 0.955420116994, 0.477710058497]
    ml_worst_l1_risk: 0.117538865919
  - n: 20
    fano_mean_kl: 0.540430850589
    fano_max_kl: 0.077566191637
    l1_bound: 2.42356478694e-05
    bayes_error: 0.797106880947
    ml_errors: [0.455489646255, 0.910979292511, 0.910979292511, 0.910979292511, 0.910979292511, 0.910979292511, 0.910979292511, 0.455489646255]
    ml_worst_l1_risk: 0.0972925799064
  - n: 100
    fano_mean_kl: 0.0354875862777
    fano_max_kl: 0.0
    l1_bound: 0.0
    bayes_error: 0.702263930055
    ml_errors: [0.401293674317, 0.802587348634, 0.802587348634, 0.802587348634, 0.802587348634, 0.802587348634, 0.802587348634, 0.401293674317]
    ml_worst_l1_risk: 0.060089282694
  - n: 1000
    fano_mean_kl: 0.0
    fano_max_kl: 0.0
    l1_bound: 0.0
    bayes_error: 0.375545887885
    ml_errors: [0.21459765022, 0.42919530044, 0.42919530044, 0.42919530044, 0.42919530044, 0.42919530044, 0.42919530044, 0.21459765022]
    ml_worst_l1_risk: 0.0178295621854
spread4:
  mean_variance:
  - [0.0, 1.0]
  - [0.2, 1.1]
  - [-0.1, 1.3]
  - [0.1, 0.8]
  delta: 0.1
  delta_l1: 0.0001
  kl_max: 0.0947460921091
  kl_mean: 0.0271536276224
  alpha: 0.00896886730718
  l1_min: 0.131081767608
  recovery_threshold: 5.85267140949
  recovery_n: 6
  estimation_threshold: 6.98956219648
  estimation_n: 7
  first_n_with_bayes_error_below_delta: 235
  values:
  - n: 2
    fano_mean_kl: 0.460825596087
    fano_max_kl: 0.363310282771
    l1_bound: 0.00162924085875
    bayes_error: 0.682468020489
    ml_errors: [0.900933682095, 0.706194134019, 0.661422053597, 0.461322212245]
    ml_worst_l1_risk: 0.158404423584
  - n: 5
    fano_mean_kl: 0.402063990218
    fano_max_kl: 0.158275706926
    l1_bound: 0.000709776906686
    bayes_error: 0.638887449291
    ml_errors: [0.860424979379, 0.650996093743, 0.577692775708, 0.466435948334]
    ml_worst_l1_risk: 0.132020842188
  - n: 10
    fano_mean_kl: 0.304127980435
    fano_max_kl: 0.0
    l1_bound: 0.0
    bayes_error: 0.589402693354
    ml_errors: [0.810943430753, 0.591079831714, 0.508937278516, 0.446650232434]
    ml_worst_l1_risk: 0.115041844919
  - n: 50
    fano_mean_kl: 0.0
    fano_max_kl: 0.0
    l1_bound: 0.0
    bayes_error: 0.38576697474
    ml_errors: [0.578561381387, 0.361848661523, 0.295096969638, 0.30756088641]
    ml_worst_l1_risk: 0.0825473999099
  - n: 200
    fano_mean_kl: 0.0
    fano_max_kl: 0.0
    l1_bound: 0.0
    bayes_error: 0.12562402838
    ml_errors: [0.214725124318, 0.101382474161, 0.0814039135336, 0.104984601509]
    ml_worst_l1_risk: 0.0306488506805
