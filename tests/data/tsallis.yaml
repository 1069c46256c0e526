# Values in nats from closed forms, high-precision arithmetic and simulations in Python that share
# no code with entrosim. Those with a standard error or a number of replicates are simulated.
laws:
  uniform: {low: 0.0, high: 1.0}
  normal:
    weights: [1.0]
    means: [0.0]
    variance: 1.0
  gmm2_close:
    weights: [0.5, 0.5]
    means: [-1.0, 1.0]
    variance: 0.25
  gmm2_far:
    weights: [0.5, 0.5]
    means: [-1.0, 1.0]
    variance: 0.01
  gmm2_unequal:
    weights: [0.3, 0.7]
    means: [-2.0, 1.0]
    variance: 0.5
  gmm4:
    weights: [0.25, 0.25, 0.25, 0.25]
    means: [-3.0, -1.0, 1.0, 3.0]
    variance: 0.1
entropy_of_order_q:
- {q: 0.5, uniform: 0.0, sum_of_two_uniforms: 0.666666666667, normal: 2.47806053968}
- {q: 2, uniform: 0.0, sum_of_two_uniforms: 0.333333333333, normal: 0.717905208226}
- {q: 3, uniform: 0.0, sum_of_two_uniforms: 0.25, normal: 0.454055925382}
expected_estimate:
- {law: uniform, v: 0.01, S2: 0.11283791671, dS2_dv: 5.6418958354, R: 0.0399999999994}
- {law: uniform, v: 0.1, S2: 0.352882176784, dS2_dv: 1.63767429053, R: 0.36716600055}
- {law: uniform, v: 1.0, S2: 0.729096710347, dS2_dv: 0.12479829408, R: 0.884796867714}
- {law: uniform, v: 10.0, S2: 0.911163636518, dS2_dv: 0.00440501813802, R: 0.987603518867}
- {law: normal, v: 0.01, S2: 0.71930519102, dS2_dv: 0.138957826228, R: 0.000985185336842}
- {law: normal, v: 0.1, S2: 0.731033169423, dS2_dv: 0.122257650262, R: 0.0274101222343}
- {law: normal, v: 1.0, S2: 0.800528859799, dS2_dv: 0.0498677850502, R: 0.353553390593}
- {law: normal, v: 10.0, S2: 0.914945220034, dS2_dv: 0.0038661263621, R: 0.866784172041}
- {law: gmm2_close, v: 0.01, S2: 0.717474284644, dS2_dv: 0.455907236196, R: 0.0032322981458}
- {law: gmm2_close, v: 0.1, S2: 0.747893668203, dS2_dv: 0.248374610383, R: 0.0556855003828}
- {law: gmm2_close, v: 1.0, S2: 0.817157547777, dS2_dv: 0.036858052171, R: 0.26131678603}
- {law: gmm2_close, v: 10.0, S2: 0.915983508131, dS2_dv: 0.00371801388507, R: 0.83357740673}
- {law: gmm2_far, v: 0.01, S2: 0.00264429899642, dS2_dv: 24.9338925251, R: 0.176776695297}
- {law: gmm2_far, v: 0.1, S2: 0.574678177933, dS2_dv: 1.929320494, R: 0.4325529769}
- {law: gmm2_far, v: 1.0, S2: 0.80750793445, dS2_dv: 0.0441758965223, R: 0.313198951632}
- {law: gmm2_far, v: 10.0, S2: 0.915076759613, dS2_dv: 0.00383930151581, R: 0.860770050928}
- {law: gmm2_unequal, v: 0.01, S2: 0.768880154801, dS2_dv: 0.209174170583, R: 0.00148300625664}
- {law: gmm2_unequal, v: 0.1, S2: 0.7851767714, dS2_dv: 0.156536865381, R: 0.0350955102202}
- {law: gmm2_unequal, v: 1.0, S2: 0.844823682699, dS2_dv: 0.030140192928, R: 0.213688404089}
- {law: gmm2_unequal, v: 10.0, S2: 0.919996139127, dS2_dv: 0.00320743863869, R: 0.71910661588}
- {law: gmm4, v: 0.01, S2: 0.787327108407, dS2_dv: 0.963724575238, R: 0.00683262933837}
- {law: gmm4, v: 0.1, S2: 0.840710398311, dS2_dv: 0.35837850327, R: 0.080348334519}
- {law: gmm4, v: 1.0, S2: 0.890340655798, dS2_dv: 0.0103344834376, R: 0.0732695798644}
- {law: gmm4, v: 10.0, S2: 0.928175133323, dS2_dv: 0.00227299262766, R: 0.509604148518}
variance_normal:
- {v: 0.01, L: 2, zeta1: 0.0118914813285, zeta2: 0.482506630972, variance: 0.482506630972}
- {v: 0.01, L: 10, zeta1: 0.0118914813285, zeta2: 0.482506630972, variance: 0.0149504518273}
- {v: 0.01, L: 100, zeta1: 0.0118914813285, zeta2: 0.482506630972, variance: 0.000568330701286}
- {v: 0.01, L: 1000, zeta1: 0.0118914813285, zeta2: 0.482506630972, variance: 4.84842910165e-05}
- {v: 0.1, L: 2, zeta1: 0.00887526084431, zeta2: 0.10130912356, variance: 0.10130912356}
- {v: 0.1, L: 10, zeta1: 0.00887526084431, zeta2: 0.10130912356, variance: 0.00540696215709}
- {v: 0.1, L: 100, zeta1: 0.00887526084431, zeta2: 0.10130912356, variance: 0.000371890959403}
- {v: 0.1, L: 1000, zeta1: 0.00887526084431, zeta2: 0.10130912356, variance: 3.56683278655e-05}
- {v: 1.0, L: 2, zeta1: 0.00130489383113, zeta2: 0.00615533884551, variance: 0.00615533884551}
- {v: 1.0, L: 10, zeta1: 0.00130489383113, zeta2: 0.00615533884551, variance: 0.000600747558745}
- {v: 1.0, L: 100, zeta1: 0.00130489383113, zeta2: 0.00615533884551, variance: 5.29120262114e-05}
- {v: 1.0, L: 1000, zeta1: 0.00130489383113, zeta2: 0.00615533884551, variance: 5.22667352507e-06}
measure_V:
- law: uniform
  k: 1.1
  v0: [1.29033884394]
  V: [0.0846491143495]
- law: uniform
  k: 1.5
  v0: [0.28597003581]
  V: [0.0887567193653]
- law: uniform
  k: 2
  v0: [0.156875121864]
  V: [0.0921486116108]
- law: uniform
  k: 3
  v0: [0.0886072557398]
  V: [0.0957032635296]
- law: uniform
  k: 5
  v0: [0.0503513088182]
  V: [0.0968768113084]
- law: uniform
  k: 10
  v0: [0.0250011355655]
  V: [0.0910438561028]
- law: uniform
  k: 100
  v0: [0.0025]
  V: [0.0513608672508]
- law: uniform
  k: 1000
  v0: [0.00025]
  V: [0.02475]
- law: normal
  k: 1.1
  v0: [15.2433826846]
  V: [1.0]
- law: normal
  k: 1.5
  v0: [3.22195364875]
  V: [1.0]
- law: normal
  k: 2
  v0: [1.70241438392]
  V: [1.0]
- law: normal
  k: 3
  v0: [0.925854066747]
  V: [1.0]
- law: normal
  k: 5
  v0: [0.519745727983]
  V: [1.0]
- law: normal
  k: 10
  v0: [0.274605411454]
  V: [1.0]
- law: normal
  k: 100
  v0: [0.0486751905452]
  V: [1.0]
- law: normal
  k: 1000
  v0: [0.010101010101]
  V: [1.0]
- law: gmm2_close
  k: 1.1
  v0: [19.3764114876]
  V: [1.2711359341]
- law: gmm2_close
  k: 1.5
  v0: [4.31123096227]
  V: [1.33807975914]
- law: gmm2_close
  k: 2
  v0: [2.37263888289]
  V: [1.39369057575]
- law: gmm2_close
  k: 3
  v0: [1.33839100502]
  V: [1.44557447344]
- law: gmm2_close
  k: 5
  v0: [0.726126307542]
  V: [1.39707989589]
- law: gmm2_close
  k: 10
  v0: [0.228095752985]
  V: [0.830630947064]
- law: gmm2_close
  k: 100
  v0: [0.0225905233805]
  V: [0.464107548988]
- law: gmm2_close
  k: 1000
  v0: [0.00444827204597]
  V: [0.440378932551]
- law: gmm2_far
  k: 1.1
  v0: [15.7953310314]
  V: [1.03620904613]
- law: gmm2_far
  k: 1.5
  v0: [3.60567929709]
  V: [1.11909719697]
- law: gmm2_far
  k: 2
  v0: [2.01473286047]
  V: [1.18345620168]
- law: gmm2_far
  k: 3
  v0: [0.0322195367049, 0.369362706081, 1.10364986375]
  V: [0.0347998003811, 0.398942683676, 1.19203436415]
- law: gmm2_far
  k: 5
  v0: [0.0118762624192]
  V: [0.0228501395582]
- law: gmm2_far
  k: 10
  v0: [0.00519745727983]
  V: [0.0189270023934]
- law: gmm2_far
  k: 100
  v0: [0.000795412817187]
  V: [0.0163412368452]
- law: gmm2_far
  k: 1000
  v0: [0.000161300592499]
  V: [0.0159687586574]
- law: gmm2_unequal
  k: 1.1
  v0: [36.78790167]
  V: [2.4133686355]
- law: gmm2_unequal
  k: 1.5
  v0: [7.95311806018]
  V: [2.46841479649]
- law: gmm2_unequal
  k: 2
  v0: [4.210709298]
  V: [2.47337507118]
- law: gmm2_unequal
  k: 3
  v0: [2.16166372513]
  V: [2.33477802039]
- law: gmm2_unequal
  k: 5
  v0: [0.874157472529]
  V: [1.68189448314]
- law: gmm2_unequal
  k: 10
  v0: [0.277719389295]
  V: [1.01133982694]
- law: gmm2_unequal
  k: 100
  v0: [0.0379966455494]
  V: [0.780616267215]
- law: gmm2_unequal
  k: 1000
  v0: [0.00764847472555]
  V: [0.75719899783]
- law: gmm4
  k: 1.1
  v0: [79.0792218882]
  V: [5.18777383763]
- law: gmm4
  k: 1.5
  v0: [17.5987448743]
  V: [5.46213471479]
- law: gmm4
  k: 2
  v0: [9.68260194225]
  V: [5.68757056667]
- law: gmm4
  k: 3
  v0: [5.47562844404]
  V: [5.91413770345]
- law: gmm4
  k: 5
  v0: [3.08472674891]
  V: [5.93506898245]
- law: gmm4
  k: 10
  v0: [1.45598569767]
  V: [5.30210125853]
- law: gmm4
  k: 100
  v0: [0.0132820018213]
  V: [0.272870052948]
- law: gmm4
  k: 1000
  v0: [0.00258784905829]
  V: [0.256197056771]
fixed_points:
- {points: line10, v: 0.001, S2_hat: 0.637702858665, dS2_hat_dv: -149.538763437, d2S2_hat_dv2: 218750.247897}
- {points: line10, v: 0.01, S2_hat: 0.368751605455, dS2_hat_dv: -8.39087255525, d2S2_hat_dv2: 1726.12066964}
- {points: line10, v: 0.1, S2_hat: 0.405717381969, dS2_hat_dv: 1.12576091527, d2S2_hat_dv2: -3.53890511307}
- {points: line10, v: 1.0, S2_hat: 0.732052569193, dS2_hat_dv: 0.12058672303, d2S2_hat_dv2: -0.162248111875}
- {points: clusters10, v: 0.001, S2_hat: 0.986447199239, dS2_hat_dv: -40.915886673, d2S2_hat_dv2: -46585.3677126}
- {points: clusters10, v: 0.01, S2_hat: 0.734098828054, dS2_hat_dv: -9.98483236534, d2S2_hat_dv2: 1632.07419345}
- {points: clusters10, v: 0.1, S2_hat: 0.709450408304, dS2_hat_dv: 0.683427930397, d2S2_hat_dv2: -2.95817330964}
- {points: clusters10, v: 1.0, S2_hat: 0.879022233713, dS2_hat_dv: 0.0559723559496, d2S2_hat_dv2: -0.079493839685}
- {points: plane10, v: 0.001, S2_hat: 0.999999973771, dS2_hat_dv: -0.000456906201615, d2S2_hat_dv2: -7.04429315765}
- {points: plane10, v: 0.01, S2_hat: 0.785245022572, dS2_hat_dv: -32.913690839, d2S2_hat_dv2: 2801.78634944}
- {points: plane10, v: 0.1, S2_hat: 0.609239116235, dS2_hat_dv: 1.62581476559, d2S2_hat_dv2: -7.99786915849}
- {points: plane10, v: 1.0, S2_hat: 0.926914738007, dS2_hat_dv: 0.0670015079097, d2S2_hat_dv2: -0.12260882225}
- {points: space8, v: 0.001, S2_hat: 0.999999999934, dS2_hat_dv: -1.69560578809e-06, d2S2_hat_dv2: -0.0400477504336}
- {points: space8, v: 0.01, S2_hat: 0.856208703382, dS2_hat_dv: -21.1489035137, d2S2_hat_dv2: 2586.9098223}
- {points: space8, v: 0.1, S2_hat: 0.772160323617, dS2_hat_dv: 1.30556065846, d2S2_hat_dv2: -6.47653869593}
- {points: space8, v: 1.0, S2_hat: 0.980461500701, dS2_hat_dv: 0.0266687175203, d2S2_hat_dv2: -0.0605722748499}
fixed_points_V:
- points: line10
  k: 1.5
  v0: [0.377531891767]
  V: [0.117174836427]
- points: line10
  k: 2
  v0: [0.214472917317]
  V: [0.125981617251]
- points: line10
  k: 3
  v0: [0.129419180888]
  V: [0.13978356367]
- points: line10
  k: 10
  v0: [0.0540307739922]
  V: [0.196757863241]
- points: clusters10
  k: 1.5
  v0: [37.0435486171]
  V: [11.4972320075]
- points: clusters10
  k: 2
  v0: [21.3766572785]
  V: [12.5566709729]
- points: clusters10
  k: 3
  v0: [0.376717404038, 2.45427581255, 12.9103176704]
  V: [0.406886373964, 2.65082360245, 13.9442252662]
- points: clusters10
  k: 10
  v0: [0.0720021090292]
  V: [0.262202076237]
root_study:
- {L: 10, k: 2, replicates: 1000, share_several_roots: 0.0, median_V_smallest: 0.989, median_V_largest: 0.989, mean_V_largest: 1.09, sd_V_largest: 0.538, share_V_largest_below_1: 0.508}
- {L: 10, k: 10, replicates: 1000, share_several_roots: 0.029, median_V_smallest: 1.16, median_V_largest: 1.18, mean_V_largest: 1.32, sd_V_largest: 0.817, share_V_largest_below_1: 0.403}
- {L: 10, k: 100, replicates: 1000, share_several_roots: 0.483, median_V_smallest: 0.101, median_V_largest: 2.07, mean_V_largest: 2.76, sd_V_largest: 2.67, share_V_largest_below_1: 0.347}
- {L: 30, k: 2, replicates: 500, share_several_roots: 0.0, median_V_smallest: 0.986, median_V_largest: 0.986, mean_V_largest: 1.0, sd_V_largest: 0.273, share_V_largest_below_1: 0.524}
- {L: 30, k: 10, replicates: 500, share_several_roots: 0.0, median_V_smallest: 1.05, median_V_largest: 1.05, mean_V_largest: 1.06, sd_V_largest: 0.342, share_V_largest_below_1: 0.444}
- {L: 30, k: 100, replicates: 500, share_several_roots: 0.172, median_V_smallest: 0.89, median_V_largest: 1.25, mean_V_largest: 1.34, sd_V_largest: 0.922, share_V_largest_below_1: 0.424}
- {L: 100, k: 2, replicates: 300, share_several_roots: 0.0, median_V_smallest: 1.0, median_V_largest: 1.0, mean_V_largest: 1.0, sd_V_largest: 0.138, share_V_largest_below_1: 0.49}
- {L: 100, k: 10, replicates: 300, share_several_roots: 0.0, median_V_smallest: 1.01, median_V_largest: 1.01, mean_V_largest: 1.02, sd_V_largest: 0.172, share_V_largest_below_1: 0.487}
- {L: 100, k: 100, replicates: 300, share_several_roots: 0.00667, median_V_smallest: 1.06, median_V_largest: 1.06, mean_V_largest: 1.06, sd_V_largest: 0.375, share_V_largest_below_1: 0.427}
point_sets:
  line10:
  - [0.03]
  - [0.11]
  - [0.24]
  - [0.28]
  - [0.47]
  - [0.52]
  - [0.69]
  - [0.76]
  - [0.86]
  - [0.98]
  clusters10:
  - [-3.31]
  - [-3.12]
  - [-2.95]
  - [-2.84]
  - [-2.6]
  - [2.71]
  - [2.88]
  - [3.03]
  - [3.16]
  - [3.42]
  plane10:
  - [0.12, 0.81]
  - [0.35, 0.07]
  - [0.58, 0.44]
  - [0.91, 0.23]
  - [0.27, 0.39]
  - [0.73, 0.88]
  - [0.05, 0.16]
  - [0.44, 0.67]
  - [0.86, 0.59]
  - [0.64, 0.13]
  space8:
  - [0.1, 0.72, 0.33]
  - [0.45, 0.08, 0.91]
  - [0.83, 0.56, 0.14]
  - [0.29, 0.31, 0.47]
  - [0.67, 0.94, 0.62]
  - [0.96, 0.21, 0.78]
  - [0.18, 0.87, 0.05]
  - [0.54, 0.43, 0.26]
