#!/usr/bin/env bash
# Fuzzes the parsers of configs, numbers, formulas and data files under the sanitizers.
#   tools/fuzz/run.sh [SECONDS]    findings go to build/fuzz
set -euo pipefail
cd "$(dirname "$0")/../.."

tools/packages.sh build fuzz
corpus=build/fuzz/corpus
mkdir -p $corpus
for config in configs/examples/*.yaml; do { printf c; cat "$config"; } >"$corpus/$(basename "$config")"; done
{ printf d; head -n 9 examples/penguins.csv; } >$corpus/table
printf 'd# x y\n1,5;2\n"3";NA\n' >$corpus/semicolons
printf 'n{from: 1/2, to: 1e3, factor: 2}' >$corpus/grid
printf 'fx < 1 ? sin(6*x)^2 : exp(-x)' >$corpus/formula

read -r -a hdf5 <<<"$(pkg-config --cflags --libs hdf5)"
sources=(tools/fuzz/parsers.cpp framework/config/*.cpp framework/core/{machine,results,text}.cpp
  framework/storage/{data_file,delimited,files,hdf5,table_layout,written_number}.cpp)
printf '#include "%s"\n' "${sources[@]/#/$PWD/}" >build/fuzz/all.cpp
clang++-19 -std=c++20 -O1 -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  -D_GLIBCXX_ASSERTIONS -DENTROSIM_HAS_LIBCSV -Iframework build/fuzz/all.cpp -o build/fuzz/parsers \
  "${hdf5[@]}" -lhdf5_hl -lyaml-cpp -lfmt -lmuparser -lcsv -lxxhash
cd build/fuzz
TMPDIR=$PWD exec ./parsers corpus -max_total_time="${1:-600}" -max_len=2048 -timeout=10
