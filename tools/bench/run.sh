#!/usr/bin/env bash
# Builds entrosim, installs the peers from PyPI, and runs the benchmarks; see --help.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools/packages.sh build bench >&2
cmake -S . -B build -G Ninja --log-level=WARNING >&2
cmake --build build --target entrosim bench_floor --parallel "$(nproc)" >&2
venv=build/bench-venv
[[ -d $venv ]] || /usr/bin/python3 -m venv $venv
$venv/bin/pip install --quiet --disable-pip-version-check -r tools/bench/requirements.txt
exec $venv/bin/python tools/bench/bench.py "$@"
