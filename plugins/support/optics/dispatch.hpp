#pragma once

/// Compiles a function for each level of x86-64, and has the loader pick the best that the processor runs.
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
#define FOVEA_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define FOVEA_VECTORISED
#endif
