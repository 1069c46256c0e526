#!/usr/bin/env bash
# Formatting, lint and type checks. With --fix it first rewrites the formatting.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/packages.sh build test cluster bench package lint
venv=build/lint-venv
[[ -d $venv ]] || /usr/bin/python3 -m venv $venv
$venv/bin/pip install --quiet --disable-pip-version-check -r tools/lint-requirements.txt

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

if [[ $* == --fix ]]; then
  files '*.cpp' '*.hpp' | xargs -0 clang-format-19 -i
  $venv/bin/ruff format --quiet
fi
files '*.cpp' '*.hpp' | xargs -0 clang-format-19 --dry-run --Werror
files '*.sh' .ci/run | xargs -0 shellcheck
$venv/bin/ruff format --check
$venv/bin/ruff check
$venv/bin/mypy

cmake -S . -B build/lint -G Ninja --log-level=WARNING -DENTROSIM_TESTS=ON \
  -DCMAKE_CXX_COMPILER_LAUNCHER= -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
run-clang-tidy-19 -p build/lint -j "$(nproc)" -quiet -config-file .clang-tidy '^(?!.*/generated/)' 2>&1 |
  { grep -v -e 'warnings generated' -e '^$' || true; }

# These have builds of their own.
mkdir -p build/lint/entrosim_headers
ln -sfn "$PWD/framework" build/lint/entrosim_headers/entrosim
clang-tidy-19 --quiet tools/python/*.cpp tools/fuzz/*.cpp examples/*/*.cpp -- \
  -std=c++20 -Iframework -Ibuild/lint/entrosim_headers -isystem "$($venv/bin/python -m nanobind --include_dir)" \
  -isystem "$($venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("include"))')"
