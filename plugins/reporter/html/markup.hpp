// Keeps users' text from becoming markup. Every string of a block passes through here.
#pragma once

#include <fovea/value.hpp>

namespace fovea::html {

/// For HTML or SVG, between tags or in a quoted attribute.
std::string escape(std::string_view text);
/// The escaped text under `key`; empty if there is none.
std::string escape(const Value& table, std::string_view key);
/// A JSON string that is safe inside a script element.
std::string quote_json(std::string_view text);

/// `content` under the block's title and above its caption. `attributes` and `content` are markup.
std::string figure(const Value& block, std::string_view attributes, std::string_view content);

} // namespace fovea::html
