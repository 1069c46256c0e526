#!/usr/bin/env bash
# Installs what the tests need, builds and runs them. With --cluster it runs the Slurm and MPI tests
# instead, in a private network namespace, which needs root or user namespaces.
set -euo pipefail
cd "$(dirname "$0")/.."

python=/usr/bin/python3  # the one that sees the system's packages
command -v apt-get >/dev/null || python=python3

build() {
  cmake -S . -B build -G Ninja -DENTROSIM_TESTS=ON --log-level=WARNING
  cmake --build build --parallel "$(nproc)" "$@"
}

case "$*" in
  "")
    tools/packages.sh build plot test
    build
    ctest --test-dir build --parallel "$(nproc)" --output-on-failure --progress
    "$python" -m pytest tests/end_to_end
    ;;
  --cluster)
    tools/packages.sh build plot test cluster
    build --target entrosim
    tests/cluster/isolated.sh "$python" -m pytest tests/cluster
    ;;
  *) echo "usage: tools/test.sh [--cluster]" >&2; exit 2 ;;
esac
