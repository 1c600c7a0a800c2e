#pragma once

#include "kernel/core/config/node.hpp"

namespace fovea::kernel {

/// Checks a boolean, integer, number, text, path or range against its declaration. `subject` names it in messages.
Value resolve_scalar(const std::string& type, const Value& parameter, const Node& node, const std::string& subject);

/// "`subject` must be `wanted`, not" what the node holds.
InputError mismatch(const Node& node, const std::string& subject, const std::string& wanted);

/// "from 0 to 1" or "at least 1"; empty if the parameter has no limits worth showing.
std::string limits_of(const Value& parameter);

} // namespace fovea::kernel
