#pragma once

#include "kernel/core/plugins/catalogue.hpp"

namespace fovea::kernel {

/// Every kind, plugin and key, as a page of Markdown. It holds no path or version, so it is the same on every machine.
std::string reference_page(const Catalogue& catalogue);

} // namespace fovea::kernel
