#pragma once

/// Compiles a function for several instruction sets, of which the loader picks the best.
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
#define FOVEA_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define FOVEA_VECTORISED
#endif

/// Stands before a short loop whose turns do not depend on each other. Unrolled, it would not be vectorised.
#ifdef __clang__
#define FOVEA_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define FOVEA_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif
