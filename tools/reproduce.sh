#!/usr/bin/env bash
# Builds entrosim and reproduces the histogram paper, or with --all every paper, into results/.
set -euo pipefail
cd "$(dirname "$0")/.."

case "$*" in
  "") configs=(configs/paper/histogram.yaml) ;;
  --all) configs=(configs/paper/*.yaml) ;;
  *) echo "usage: tools/reproduce.sh [--all]" >&2; exit 2 ;;
esac

tools/packages.sh build plot
[[ -f build/build.ninja ]] || cmake -S . -B build -G Ninja --log-level=WARNING
cmake --build build --target entrosim --parallel "$(nproc)"

for config in "${configs[@]}"; do
  result=results/$(basename "$config" .yaml)
  build/entrosim run "$config"
  build/entrosim plot "$result.h5" -o "$result.pdf"
  build/entrosim plot "$result.h5" -o "$result.png"
done
