#!/usr/bin/env bash
# Installs what is missing, builds, and runs the suite.
#   ./run_tests.sh [utest_run arguments]          tests your OpenCL drivers
#   ./run_tests.sh --self-test [ctest arguments]  tests this project
# $UTEST_BUILD_DIR moves the build, and $UTEST_CMAKE_OPTIONS adds to its configuration.
# Its own messages go to standard error. If it cannot get as far as the tests, its status is 2.
set -euo pipefail
trap 'exit 2' ERR

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=${UTEST_BUILD_DIR:-$root/build}
arguments=("$@")

has_option() {
  local argument
  for argument in "${arguments[@]}"; do
    [[ $argument == "$1" || $argument == "$1="* ]] && return 0
  done
  return 1
}

has_loader() {
  grep -q 'libOpenCL\.so' <<<"$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null)"
}

has_driver() {
  has_option --icd || [[ -n ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] ||
    compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null
}

packages=(g++ cmake ninja-build opencl-c-headers opencl-clhpp-headers libpng-dev libcli11-dev
  libfmt-dev libpugixml-dev nlohmann-json3-dev libmpfr-dev libsleef-dev)
has_loader || packages+=(ocl-icd-libopencl1)
has_driver || packages+=(pocl-opencl-icd)

read -ra cmake_options <<<"${UTEST_CMAKE_OPTIONS:-}"
configure=(-S "$root" -B "$build" "${cmake_options[@]}")
[[ -e $build/CMakeCache.txt ]] || ! command -v ninja apt-get >/dev/null || configure+=(-G Ninja)
target=utest_programs
if [[ ${1:-} == --self-test ]]; then
  packages+=(libgtest-dev libgmock-dev gdb)
  configure+=(-DUTEST_SELF_TESTS=ON)
  target=all
fi

"$root/tools/install-packages" "${packages[@]}"
if [[ $target == all || ${#cmake_options[@]} -gt 0 || ! -e $build/build.ninja && ! -e $build/Makefile ]]; then
  cmake "${configure[@]}" >&2
fi
cmake --build "$build" --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2

if [[ $target == all ]]; then
  exec ctest --test-dir "$build" --label-regex '^self$' --no-tests=error --output-on-failure \
    --parallel "$(nproc)" "${@:2}"
fi
has_option --baseline || arguments=(--baseline "$root/baselines" "$@")
exec "$build/utest_run" "${arguments[@]}"
