#include "kernel/core/config/node.hpp"

#include <algorithm>

namespace fovea::kernel {

InputError Origin::error(const std::string& message) const {
    return InputError(place.empty() ? message : place + ": " + message);
}

Node Node::of(const Value& value, const Origin& origin) {
    if (!value.is_list() && !value.is_table()) return {value, origin};
    Node node{value.is_list() ? Value::list() : Value::table(), origin};
    for (std::size_t i = 0; i < value.size(); ++i) {
        if (value.is_list()) node.items.push_back(of(value.at(i), origin));
        else if (!value.at(i).is_null()) node.set(value.keys()[i], of(value.at(i), origin));
    }
    return node;
}

Value Node::plain() const {
    if (resolved && !resolved->is_null()) return *resolved;
    Value plain = value;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (value.is_list()) plain.push(items[i].plain());
        else plain.append(keys[i], items[i].plain());
    }
    return plain;
}

const Node* Node::find(std::string_view key) const {
    const auto found = std::ranges::find(keys, key);
    return found == keys.end() ? nullptr : &items[found - keys.begin()];
}

Node* Node::find(std::string_view key) {
    return const_cast<Node*>(std::as_const(*this).find(key));
}

Node& Node::set(std::string_view key, Node item) {
    if (Node* existing = find(key)) return *existing = std::move(item);
    keys.emplace_back(key);
    return items.emplace_back(std::move(item));
}

Node Node::without(std::string_view key) const {
    Node rest{value, origin};
    for (std::size_t i = 0; i < keys.size(); ++i)
        if (keys[i] != key) rest.set(keys[i], items[i]);
    return rest;
}

} // namespace fovea::kernel
