# Values in nats from closed forms, high-precision arithmetic and simulations in Python that share
# no code with entrosim. Those with a standard error or a number of replicates are simulated.
renyi_divergence:
  kl: 0.44314718056
  hellinger_integral: 0.298389075695
  values:
  - {alpha: 0.25, divergence: 0.213456703199, misprinted_form: -0.160341871358}
  - {alpha: 0.5, divergence: 0.323143551314, misprinted_form: -0.511057085805}
  - {alpha: 0.75, divergence: 0.393253066388, misprinted_form: -1.60686733642}
renyi_entropy_parabolic:
- {d: 2, gamma: 1, integral: 0.925275412602, entropy: -0.155327684866}
- {d: 3, gamma: 1, integral: 0.908704852178, entropy: -0.287204797811}
- {d: 3, gamma: 2, integral: 0.893219655427, entropy: -0.169384130445}
renyi_entropy_block:
- levels: [0.4, 0.8, 1.2, 1.6]
  integral: 0.971809725528
  entropy: -0.0571904986283
fixed_points:
  mst_edges_from_zero:
    line10:
    - [0, 1]
    - [1, 2]
    - [2, 3]
    - [3, 4]
    - [4, 5]
    - [5, 6]
    - [6, 7]
    - [7, 8]
    - [8, 9]
    plane10:
    - [0, 7]
    - [1, 6]
    - [1, 9]
    - [2, 4]
    - [2, 7]
    - [2, 8]
    - [2, 9]
    - [3, 9]
    - [5, 8]
    space8:
    - [0, 3]
    - [0, 6]
    - [1, 3]
    - [1, 5]
    - [2, 4]
    - [2, 7]
    - [3, 7]
  values:
  - {points: line10, gamma: 0.5, mst: 2.84241815332, mst_partition_m2: 2.61881135557, knn_k1: 2.60468721019, knn_k2: 6.58855612033, knn_k3: 11.1861328531}
  - {points: line10, gamma: 1.0, mst: 0.95, mst_partition_m2: 0.9, knn_k1: 0.7, knn_k2: 2.31, knn_k3: 4.44}
  - {points: line10, gamma: 1.5, mst: 0.33330405419, mst_partition_m2: 0.322123714303, knn_k1: 0.193848028109, knn_k2: 0.853305060399, knn_k3: 1.84776019732}
  - {points: line10, gamma: 2.0, mst: 0.1217, mst_partition_m2: 0.1192, knn_k1: 0.0552, knn_k2: 0.3287, knn_k3: 0.7966}
  - {points: plane10, gamma: 0.5, mst: 4.99995571425, mst_partition_m2: 3.37706058106, knn_k1: 5.49352274248, knn_k2: 11.2911869433, knn_k3: 17.5997379697}
  - {points: plane10, gamma: 1.0, mst: 2.781029891, mst_partition_m2: 1.90225242915, knn_k1: 3.02245866426, knn_k2: 6.39522903915, knn_k3: 10.4340098548}
  - {points: plane10, gamma: 1.5, mst: 1.54865957657, mst_partition_m2: 1.0723585811, knn_k1: 1.66544578957, knn_k2: 3.63480435227, knn_k3: 6.26135302771}
  - {points: plane10, gamma: 2.0, mst: 0.8634, mst_partition_m2: 0.605, knn_k1: 0.9191, knn_k2: 2.0736, knn_k3: 3.8098}
  - {points: space8, gamma: 0.5, mst: 4.68677255026, mst_partition_m2: 0.572334506284, knn_k1: 5.15414536631, knn_k2: 11.0672001117, knn_k3: 17.4598766277}
  - {points: space8, gamma: 1.0, mst: 3.18472731338, mst_partition_m2: 0.327566787083, knn_k1: 3.37892480859, knn_k2: 7.79523180162, knn_k3: 12.930063558}
  - {points: space8, gamma: 1.5, mst: 2.1952713254, mst_partition_m2: 0.18747777536, knn_k1: 2.25536100981, knn_k2: 5.58510919812, knn_k3: 9.73015072768}
  - {points: space8, gamma: 2.0, mst: 1.5339, mst_partition_m2: 0.1073, knn_k1: 1.5328, knn_k2: 4.0648, knn_k3: 7.4267}
knn_constant:
- {d: 1, gamma: 0.5, k: 1, beta: 0.626657068658}
- {d: 1, gamma: 0.5, k: 2, beta: 1.56664267164}
- {d: 1, gamma: 0.5, k: 3, beta: 2.74162467538}
- {d: 1, gamma: 0.5, k: 5, beta: 5.65460089297}
- {d: 2, gamma: 0.5, k: 1, beta: 0.680822054083}
- {d: 2, gamma: 0.5, k: 2, beta: 1.53184962169}
- {d: 2, gamma: 0.5, k: 3, beta: 2.48925563524}
- {d: 2, gamma: 0.5, k: 5, beta: 4.62845969677}
- {d: 2, gamma: 1, k: 1, beta: 0.5}
- {d: 2, gamma: 1, k: 2, beta: 1.25}
- {d: 2, gamma: 1, k: 3, beta: 2.1875}
- {d: 2, gamma: 1, k: 5, beta: 4.51171875}
- {d: 3, gamma: 1, k: 1, beta: 0.553960278365}
- {d: 3, gamma: 1, k: 2, beta: 1.29257398285}
- {d: 3, gamma: 1, k: 3, beta: 2.15428997142}
- {d: 3, gamma: 1, k: 5, beta: 4.14900290792}
- {d: 3, gamma: 2, k: 1, beta: 0.347407742479}
- {d: 3, gamma: 2, k: 2, beta: 0.926420646611}
- {d: 3, gamma: 2, k: 3, beta: 1.69843785212}
- {d: 3, gamma: 2, k: 5, beta: 3.74285378523}
- {d: 5, gamma: 1, k: 1, beta: 0.658662304255}
- {d: 5, gamma: 1, k: 2, beta: 1.44905706936}
- {d: 5, gamma: 1, k: 3, beta: 2.31849131098}
- {d: 5, gamma: 1, k: 5, beta: 4.21965418598}
knn_torus_mean:
- {d: 2, gamma: 1, k: 1, n: 100, mean: 5.0062538818}
- {d: 2, gamma: 1, k: 1, n: 1000, mean: 15.8133648478}
- {d: 2, gamma: 1, k: 3, n: 100, mean: 21.9023607329}
- {d: 2, gamma: 1, k: 3, n: 1000, mean: 69.1834712093}
- {d: 3, gamma: 1, k: 1, n: 100, mean: 11.9479878935}
- {d: 3, gamma: 1, k: 1, n: 1000, mean: 55.4021836344}
- {d: 3, gamma: 1, k: 3, n: 100, mean: 46.4643973636}
- {d: 3, gamma: 1, k: 3, n: 1000, mean: 215.452936356}
- {d: 3, gamma: 2, k: 1, n: 100, mean: 1.61431558406}
- {d: 3, gamma: 2, k: 1, n: 1000, mean: 3.47446343338}
- {d: 3, gamma: 2, k: 3, n: 100, mean: 7.89220952206}
- {d: 3, gamma: 2, k: 3, n: 1000, mean: 16.9862656743}
mst_constant:
- {d: 2, gamma: 1, n: 8192, m: 1, replicates: 250, mean: 0.64687, standard_error: 0.00013, variance_of_L: 0.0359}
- {d: 3, gamma: 1, n: 8192, m: 1, replicates: 200, mean: 0.64479, standard_error: 0.00015, variance_of_L: 0.752}
- {d: 3, gamma: 2, n: 8192, m: 1, replicates: 200, mean: 0.45619, standard_error: 0.00019, variance_of_L: 0.0028}
mst_torus_scaling:
- {d: 2, gamma: 1, n: 128, m: 1, replicates: 1000, mean: 0.63842, standard_error: 0.00054, variance_of_L: 0.0367}
- {d: 2, gamma: 1, n: 2048, m: 1, replicates: 500, mean: 0.64661, standard_error: 0.0002, variance_of_L: 0.0398}
- {d: 3, gamma: 1, n: 128, m: 1, replicates: 1000, mean: 0.6388, standard_error: 0.00046, variance_of_L: 0.137}
- {d: 3, gamma: 2, n: 128, m: 1, replicates: 1000, mean: 0.451, standard_error: 0.00057, variance_of_L: 0.0083}
- {d: 3, gamma: 1, n: 2048, m: 1, replicates: 500, mean: 0.64459, standard_error: 0.00016, variance_of_L: 0.351}
- {d: 3, gamma: 2, n: 2048, m: 1, replicates: 500, mean: 0.45605, standard_error: 0.0002, variance_of_L: 0.00333}
mst_cube:
- {d: 2, gamma: 1, n: 64, m: 1, replicates: 600, mean: 0.67881, standard_error: 0.0012, variance_of_L: 0.0509}
- {d: 2, gamma: 1, n: 256, m: 1, replicates: 400, mean: 0.667, standard_error: 0.00063, variance_of_L: 0.0409}
- {d: 2, gamma: 1, n: 1024, m: 1, replicates: 200, mean: 0.65842, standard_error: 0.00047, variance_of_L: 0.0455}
- {d: 2, gamma: 1, n: 4096, m: 1, replicates: 60, mean: 0.65209, standard_error: 0.00035, variance_of_L: 0.0293}
- {d: 3, gamma: 1, n: 64, m: 1, replicates: 600, mean: 0.70259, standard_error: 0.0011, variance_of_L: 0.178}
- {d: 3, gamma: 2, n: 64, m: 1, replicates: 600, mean: 0.56566, standard_error: 0.0016, variance_of_L: 0.0254}
- {d: 3, gamma: 1, n: 256, m: 1, replicates: 400, mean: 0.68556, standard_error: 0.00064, variance_of_L: 0.265}
- {d: 3, gamma: 2, n: 256, m: 1, replicates: 400, mean: 0.52647, standard_error: 0.0009, variance_of_L: 0.0132}
- {d: 3, gamma: 1, n: 1024, m: 1, replicates: 200, mean: 0.67066, standard_error: 0.00039, variance_of_L: 0.308}
- {d: 3, gamma: 2, n: 1024, m: 1, replicates: 200, mean: 0.49937, standard_error: 0.00052, variance_of_L: 0.00542}
- {d: 3, gamma: 1, n: 4096, m: 1, replicates: 60, mean: 0.66152, standard_error: 0.00032, variance_of_L: 0.392}
- {d: 3, gamma: 2, n: 4096, m: 1, replicates: 60, mean: 0.48373, standard_error: 0.00041, variance_of_L: 0.00259}
mst_partition:
- {d: 2, gamma: 1, n: 4096, m: 4, replicates: 20, mean: 0.66736, standard_error: 0.00069, variance_of_L: 0.0387}
- {d: 2, gamma: 1, n: 4096, m: 8, replicates: 20, mean: 0.67774, standard_error: 0.00085, variance_of_L: 0.059}
- {d: 2, gamma: 1, n: 4096, m: 16, replicates: 20, mean: 0.67072, standard_error: 0.00087, variance_of_L: 0.0614}
- {d: 3, gamma: 1, n: 4096, m: 2, replicates: 20, mean: 0.67662, standard_error: 0.00075, variance_of_L: 0.738}
- {d: 3, gamma: 2, n: 4096, m: 2, replicates: 20, mean: 0.51011, standard_error: 0.00099, variance_of_L: 0.00498}
- {d: 3, gamma: 1, n: 4096, m: 4, replicates: 20, mean: 0.70205, standard_error: 0.00057, variance_of_L: 0.433}
- {d: 3, gamma: 2, n: 4096, m: 4, replicates: 20, mean: 0.5654, standard_error: 0.00078, variance_of_L: 0.00315}
- {d: 3, gamma: 1, n: 4096, m: 8, replicates: 20, mean: 0.67008, standard_error: 0.001, variance_of_L: 1.38}
- {d: 3, gamma: 2, n: 4096, m: 8, replicates: 20, mean: 0.5985, standard_error: 0.0019, variance_of_L: 0.0176}
block_approximation:
- {m: 4, l1_error: 0.306, m_times_error: 1.22}
- {m: 8, l1_error: 0.155, m_times_error: 1.24}
- {m: 16, l1_error: 0.078, m_times_error: 1.25}
- {m: 32, l1_error: 0.0391, m_times_error: 1.25}
- {m: 64, l1_error: 0.0195, m_times_error: 1.25}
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
