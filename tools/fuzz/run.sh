#!/usr/bin/env bash
# Fuzzes the parsers of configs, numbers, formulas and data files under the sanitizers.
#   tools/fuzz/run.sh [SECONDS [PARSER...]]    that long for each; findings go to build/fuzz
set -euo pipefail
cd "$(dirname "$0")/../.."

tools/packages.sh build fuzz
corpus=build/fuzz/corpus
mkdir -p $corpus/{config,number,formula,data}
cp configs/*/*.yaml $corpus/config
printf '{from: 1/2, to: 1e3, factor: 2}' >$corpus/number/grid
printf '[-1.234,5e-3, inf, 2^10]' >$corpus/number/list
printf 'x < 1 ? sin(6*x)^2 : exp(-x)' >$corpus/formula/branches
head -n 9 examples/penguins.csv >$corpus/data/table
printf '# x y\n1,5;2\n"3";NA\n' >$corpus/data/semicolons

read -r -a hdf5 <<<"$(pkg-config --cflags --libs hdf5)"
sources=(tools/fuzz/parsers.cpp framework/config/*.cpp framework/core/{allowed,input,machine,results,text}.cpp
  framework/data/{data_file,delimited,table_layout,written_number}.cpp framework/storage/hdf5.cpp)
printf '#include "%s"\n' "${sources[@]/#/$PWD/}" >build/fuzz/all.cpp
clang++-19 -std=c++20 -O1 -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  -D_GLIBCXX_ASSERTIONS -DENTROSIM_HAS_LIBCSV -Iframework build/fuzz/all.cpp -o build/fuzz/parsers \
  "${hdf5[@]}" -lyaml-cpp -lfmt -lmuparser -lcsv -lxxhash
cd build/fuzz
parsers=("${@:2}")
((${#parsers[@]})) || parsers=(config number formula data)
for parser in "${parsers[@]}"; do
  ENTROSIM_PARSER=$parser TMPDIR=$PWD ./parsers "corpus/$parser" -max_total_time="${1:-300}" \
    -max_len=2048 -timeout=10 -artifact_prefix="$parser-"
done
