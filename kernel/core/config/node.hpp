#pragma once

#include <fovea/value.hpp>

#include <filesystem>
#include <memory>

namespace fovea::kernel {

/// Where a piece of a config came from.
struct Origin {
    std::string place;          ///< "experiment.toml:14", or the override as typed; empty if a plugin made it
    std::filesystem::path base; ///< what its relative paths start from

    /// An InputError whose message starts with the place.
    InputError error(const std::string& message) const;
};

/// A config as it was written: a Value whose every part knows its origin.
struct Node {
    Value value; ///< a scalar, or an empty list or table that tells which this is
    Origin origin;
    std::string typed = {}; ///< an override's own characters, so that `label=007` can still be text
    std::vector<std::string> keys = {};
    std::vector<Node> items = {};
    /// If set, it gets the text or the absolute path that this node or a copy was resolved to, and `plain` gives that.
    std::shared_ptr<Value> resolved = {};

    static Node of(const Value& value, const Origin& origin);
    Value plain() const;

    const Node* find(std::string_view key) const;
    Node* find(std::string_view key);
    Node& set(std::string_view key, Node item);
    Node without(std::string_view key) const;
};

} // namespace fovea::kernel
