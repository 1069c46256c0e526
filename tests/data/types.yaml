# Values in nats from closed forms, high-precision arithmetic and simulations in Python that share
# no code with entrosim. Those with a standard error or a number of replicates are simulated.
projection:
- base: fair
  moments: [4.5]
  theta: [0.371048938081]
  log_mgf: 1.49154185029
  law: [0.0543531678265, 0.0787715456331, 0.114159977229, 0.16544680311, 0.239774440427, 0.347494065774]
  entropy: 1.61358109815
  divergence: 0.178178371074
  c_theta: 3.28330131952
- base: fair
  moments: [4.5, 22.0]
  theta: [1.35590562606, -0.123782264595]
  log_mgf: 3.16777327483
  law: [0.024055072676, 0.0643865479591, 0.13454504254, 0.219494857864, 0.279553601434, 0.277964877526]
  entropy: 1.58116724787
  divergence: 0.210592221359
- base: [0.3, 0.25, 0.2, 0.1, 0.1, 0.05]
  moments: [4.0]
  theta: [0.539079414337]
  log_mgf: 1.77014337373
  law: [0.087594526688, 0.125145413953, 0.171642227164, 0.147134107911, 0.252250813434, 0.21623291085]
  entropy: 1.73641670967
  divergence: 0.386174283615
sanov:
- n: 10
  probability: 0.0389945281144
  rate: 0.324433394746
  chernoff: 0.168337613706
  bahadur_rao: 0.0451910265925
  first_roll_given_event: [0.0364497317471, 0.0635926797718, 0.105571177132, 0.167449159192, 0.254630277583, 0.372306974574]
- n: 50
  probability: 1.55971384467e-05
  rate: 0.221368461869
  chernoff: 0.000135177942655
  bahadur_rao: 1.62290041364e-05
  first_roll_given_event: [0.0497956386025, 0.0750031527266, 0.11198850442, 0.165775511549, 0.243313449137, 0.354123743565]
- n: 100
  probability: 1.51901649868e-09
  rate: 0.203052027519
  chernoff: 1.82730761803e-08
  bahadur_rao: 1.55125325401e-09
  first_roll_given_event: [0.0519660665208, 0.0768049414051, 0.113023954303, 0.165605527869, 0.241608913266, 0.350990596636]
- n: 500
  probability: 7.70059201533e-41
  rate: 0.184729383203
  chernoff: 2.03731566252e-39
  bahadur_rao: 7.73471582967e-41
  first_roll_given_event: [0.0538547864199, 0.0783622245122, 0.113923038413, 0.165477565733, 0.240154015485, 0.348228369438]
- n: 2000
  probability: 3.26666210075e-157
  rate: 0.18016104545
  chernoff: 1.72279378316e-155
  bahadur_rao: 3.27031313582e-157
  first_roll_given_event: [0.0542274693313, 0.0786683716928, 0.114100230066, 0.165454445098, 0.239870004799, 0.347679479013]
neyman_pearson:
- {p0: 0.5, p1: 0.8, level: 0.05, n: 10, boundary_successes: 8, reject_on_boundary: 0.893333333333, beta: 0.35441272832, log_beta: -1.03729314577, log_beta_not_randomised: -0.471299890469, rate: 0.103729314577, D_p0_p1: 0.223143551314, rate_second_order: -0.0222665825648}
- {p0: 0.5, p1: 0.8, level: 0.05, n: 50, boundary_successes: 31, reject_on_boundary: 0.649697832006, beta: 0.00148548193731, log_beta: -6.51201602247, log_beta_not_randomised: -5.98699322538, rate: 0.130240320449, D_p0_p1: 0.223143551314, rate_second_order: 0.101025665105}
- {p0: 0.5, p1: 0.8, level: 0.05, n: 100, boundary_successes: 58, reject_on_boundary: 0.255109060613, beta: 3.68860421026e-07, log_beta: -14.8128475273, log_beta_not_randomised: -14.6256840907, rate: 0.148128475273, D_p0_p1: 0.223143551314, rate_second_order: 0.132156836849}
- {p0: 0.5, p1: 0.8, level: 0.05, n: 500, boundary_successes: 268, reject_on_boundary: 0.10794800648, beta: 3.04785381776e-40, log_beta: -90.9889660431, log_beta_not_randomised: -90.9088334608, rate: 0.181977932086, D_p0_p1: 0.223143551314, rate_second_order: 0.17837019011}
- {p0: 0.5, p1: 0.8, level: 0.05, n: 2000, boundary_successes: 1037, reject_on_boundary: 0.715125455443, beta: 8.46581125572e-175, log_beta: -400.816355426, log_beta_not_randomised: -400.076228281, rate: 0.200408177713, D_p0_p1: 0.223143551314, rate_second_order: 0.199549792278}
- {p0: 0.5, p1: 0.8, level: 0.05, n: 10000, boundary_successes: 5082, reject_on_boundary: 0.255349349565, log_beta: -2123.84633497, log_beta_not_randomised: -2123.63634721, rate: 0.212384633497, D_p0_p1: 0.223143551314, rate_second_order: 0.212202811793}
- {p0: 0.8, p1: 0.5, level: 0.05, n: 10, boundary_successes: 6, reject_on_boundary: 0.195349993025, beta: 0.336891114712, log_beta: -1.08799550258, log_beta_not_randomised: -0.975634436135, rate: 0.108799550258, D_p0_p1: 0.192744757022, rate_second_order: 0.0194425008485}
- {p0: 0.8, p1: 0.5, level: 0.05, n: 50, boundary_successes: 35, reject_on_boundary: 0.641625635611, beta: 0.00201752562984, log_beta: -6.20588345414, log_beta_not_randomised: -5.71376493905, rate: 0.124117669083, D_p0_p1: 0.192744757022, rate_second_order: 0.102874494065}
- {p0: 0.8, p1: 0.5, level: 0.05, n: 100, boundary_successes: 73, reject_on_boundary: 0.730976736314, beta: 1.24058573168e-06, log_beta: -13.5999269256, log_beta_not_randomised: -12.962710872, rate: 0.135999269256, D_p0_p1: 0.192744757022, rate_second_order: 0.124560555635}
- {p0: 0.8, p1: 0.5, level: 0.05, n: 500, boundary_successes: 385, reject_on_boundary: 0.60438207844, beta: 1.33858187416e-35, log_beta: -80.2988675041, log_beta_not_randomised: -79.7451917175, rate: 0.160597735008, D_p0_p1: 0.192744757022, rate_second_order: 0.158168989678}
- {p0: 0.8, p1: 0.5, level: 0.05, n: 2000, boundary_successes: 1570, reject_on_boundary: 0.905784236682, beta: 1.13585472454e-152, log_beta: -349.865548706, log_beta_not_randomised: -348.792204305, rate: 0.174932774353, D_p0_p1: 0.192744757022, rate_second_order: 0.174249794916}
- {p0: 0.8, p1: 0.5, level: 0.05, n: 10000, boundary_successes: 7934, reject_on_boundary: 0.532101077435, log_beta: -1842.12098647, log_beta_not_randomised: -1841.62078742, rate: 0.184212098647, D_p0_p1: 0.192744757022, rate_second_order: 0.184084268809}
type_classes:
- counts: [5, 5]
  size: '252'
  log_size: 5.52942908751
  n_entropy: 6.9314718056
  number_of_types: 11
  probability_under_own_type: 0.24609375
  probability_under_uniform: 0.24609375
- counts: [3, 7]
  size: '120'
  log_size: 4.78749174278
  n_entropy: 6.10864302055
  number_of_types: 11
  probability_under_own_type: 0.266827932
  probability_under_uniform: 0.1171875
- counts: [50, 50]
  size: '100891344545564193334812497256'
  log_size: 66.783841652
  n_entropy: 69.314718056
  number_of_types: 101
  probability_under_own_type: 0.0795892373872
  probability_under_uniform: 0.0795892373872
- counts: [2, 3, 5]
  size: '2520'
  log_size: 7.83201418051
  n_entropy: 10.2965301406
  number_of_types: 66
  probability_under_own_type: 0.08505
  probability_under_uniform: 0.0426764212772
- counts: [4, 0, 6]
  size: '210'
  log_size: 5.34710753072
  n_entropy: 6.73011667009
  number_of_types: 66
  probability_under_own_type: 0.250822656
  probability_under_uniform: 0.00355636843977
- counts: [1, 1, 1, 1, 1, 1]
  size: '720'
  log_size: 6.57925121201
  n_entropy: 10.7505568154
  number_of_types: 462
  probability_under_own_type: 0.0154320987654
  probability_under_uniform: 0.0154320987654
- counts: [2, 2, 2, 2, 2, 2]
  size: '7484400'
  log_size: 15.8283314123
  n_entropy: 21.5011136307
  number_of_types: 6188
  probability_under_own_type: 0.00343828589392
  probability_under_uniform: 0.00343828589392
- counts: [10, 10, 10, 10, 10, 10]
  size: '3644153415887633116359073848179365185734400'
  log_size: 98.0016979852
  n_entropy: 107.505568154
  number_of_types: 8259888
  probability_under_own_type: 7.45627005467e-05
  probability_under_uniform: 7.45627005467e-05
- counts: [100, 100, 100, 100, 100, 100]
  log_size: 1059.83908205
  n_entropy: 1075.05568154
  number_of_types: 664353676371
  probability_under_own_type: 2.46328582552e-07
  probability_under_uniform: 2.46328582552e-07
- counts: [5, 8, 11, 17, 24, 35]
  log_size: 150.418994612
  n_entropy: 160.582347773
  number_of_types: 96560646
  probability_under_own_type: 3.85577607881e-05
  probability_under_uniform: 3.24350293431e-13
wilks:
- 'null': simple
  law: [0.2, 0.3, 0.5]
  n: 10
  df: 2
  critical: 5.99146454711
  mean: 2.24631536462
  size: 0.0665457625
- 'null': simple
  law: [0.2, 0.3, 0.5]
  n: 30
  df: 2
  critical: 5.99146454711
  mean: 2.06010894264
  size: 0.0541610807941
- 'null': simple
  law: [0.2, 0.3, 0.5]
  n: 100
  df: 2
  critical: 5.99146454711
  mean: 2.01609232605
  size: 0.050180382987
- 'null': simple
  law: [0.2, 0.3, 0.5]
  n: 300
  df: 2
  critical: 5.99146454711
  mean: 2.00524169862
  size: 0.0502020112013
- 'null': independence
  law: [0.12, 0.28, 0.18, 0.42]
  n: 20
  df: 1
  critical: 3.84145882069
  mean: 1.17157569554
  size: 0.0748638544848
- 'null': independence
  law: [0.12, 0.28, 0.18, 0.42]
  n: 60
  df: 1
  critical: 3.84145882069
  mean: 1.03869750326
  size: 0.0536872636489
