# Everything needed to build entrosim and draw its figures without root; see docs/clusters.md.
name: entrosim
channels: [conda-forge]
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - cli11
  - eigen
  - fmt
  - hdf5
  - libboost-headers
  - libboost-devel
  - libhwy
  - muparser
  - openmpi
  - tbb-devel
  - xxhash
  - yaml-cpp
  - zlib
  - python
  - h5py
  - matplotlib-base
