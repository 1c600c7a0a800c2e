// What belongs to the process as a whole: its processors, allocator and signals.
#pragma once

#include <stop_token>

namespace fovea::kernel {

/// The processors that this process may run on. A batch scheduler narrows them, and the count follows.
int available_threads();

/// Tunes the threading runtime and the allocator. Call it before any plugin is loaded.
void tune_process();

/// Whether a program runs this one as its engine, which it says by giving its process id as FOVEA_PARENT. If so, this
/// process ends with the thread that started it, however that ends. Call it once, before any thread starts.
bool attach_to_parent();

/// From here on the first Ctrl-C or SIGTERM sets the token, and a second one ends the process.
std::stop_token catch_interrupts();
bool interrupted();

} // namespace fovea::kernel
