// The Python process in which timm runs. It is the interpreter that FOVEA_PYTHON names, as the Python package sets it.
#pragma once

#include "io/channel.hpp"

namespace fovea::timm {

bool has_interpreter();

/// To sdk/python/fovea/_timm_server.py, which starts at the first call and ends with this process. Throws an InputError
/// if it cannot be started.
python::Channel& interpreter();

} // namespace fovea::timm
