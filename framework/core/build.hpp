#pragma once

#include <string>

/// What this build is, and what it runs on.
namespace entrosim::build {

extern const char* const version;
extern const char* const commit;

/// "entrosim 0.1.0 (1a2b3c4) on AVX2": what decides the last bits of a result.
std::string description();

/// Keeps every kernel to AVX2 or less, for benchmarks.
void forgo_avx512();

}  // namespace entrosim::build
