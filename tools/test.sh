#!/usr/bin/env bash
# Installs what the tests need, builds and runs them.
#   --cluster  instead tests Slurm and MPI in a private network, which needs root or user namespaces
#   --package  instead builds the sdist and wheel into build/dist, and tests the installed wheel
#   --sanitize runs the usual tests under AddressSanitizer and UndefinedBehaviorSanitizer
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
  --package)
    tools/packages.sh build package
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    "$python" -m venv "$scratch/maker"
    "$scratch/maker/bin/pip" install --quiet --disable-pip-version-check build auditwheel patchelf
    rm -rf build/dist
    "$scratch/maker/bin/python" -m build --outdir "$scratch/raw" >"$scratch/log" 2>&1 || { cat "$scratch/log"; exit 1; }
    PATH=$scratch/maker/bin:$PATH auditwheel repair --wheel-dir build/dist "$scratch"/raw/*.whl 2>&1 | tail -n 1
    cp "$scratch"/raw/*.tar.gz build/dist
    "$python" -m venv "$scratch/user"
    for numpy in 'numpy>=2' 'numpy<2'; do
      "$scratch/user/bin/pip" install --quiet --disable-pip-version-check build/dist/*.whl pytest scipy "$numpy"
      PATH=$scratch/user/bin:$PATH ENTROSIM_UNDER_TEST=$scratch/user/bin/entrosim pytest tests/package
    done
    ;;
  --sanitize)
    tools/packages.sh build plot test
    CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) CTEST_PARALLEL_LEVEL=$(nproc) cmake --workflow --preset sanitize
    ENTROSIM_UNDER_TEST=$PWD/build/sanitize/entrosim ENTROSIM_TEST_FLAGS=-fsanitize=address,undefined \
      "$python" -m pytest tests/end_to_end
    ;;
  *) echo "usage: tools/test.sh [--cluster | --package | --sanitize]" >&2; exit 2 ;;
esac
