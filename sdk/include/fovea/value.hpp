#pragma once

#include <fovea/error.hpp>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fovea {

/// An undefined figure. It is null in JSON and blank in CSV.
inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

namespace detail {
template <class T, template <class...> class Template> inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;
} // namespace detail

/// A tree of plain data, the owning form of `fovea_value`. A table keeps its entries in the order they came.
///
/// A type of your own joins in through FOVEA_RECORD (see record.hpp), or through `Value to_value() const` and
/// `static T from_value(const Value&)`.
class Value {
public:
    // Inlined at each of their many uses, the functions so marked would double the time to compile a task.
    Value() = default;
    [[gnu::noinline]] Value(const Value&) = default;
    [[gnu::noinline]] Value(Value&&) noexcept = default;
    [[gnu::noinline]] Value& operator=(const Value&) = default;
    [[gnu::noinline]] Value& operator=(Value&&) noexcept = default;
    [[gnu::noinline]] ~Value() = default;

    [[gnu::noinline]] Value(const char* text) : Value(std::string(text)) {}
    [[gnu::noinline]] Value(std::string_view text) : Value(std::string(text)) {}
    [[gnu::noinline]] Value(std::string text) : type_(FOVEA_TEXT), text_(std::move(text)) {}

    template <std::integral T>
    Value(T integer)
        : type_(std::same_as<T, bool> ? FOVEA_BOOLEAN : FOVEA_INTEGER), integer_(static_cast<std::int64_t>(integer)) {}

    template <std::floating_point T> Value(T number) : type_(FOVEA_NUMBER), number_(number) {}

    template <class T> Value(const std::optional<T>& value) : Value(value ? Value(*value) : Value()) {}

    template <class T> Value(const std::vector<T>& items) : type_(FOVEA_LIST), items_(items.begin(), items.end()) {}

    template <class T> Value(const std::map<std::string, T>& entries) : type_(FOVEA_TABLE) {
        for (const auto& [key, item] : entries) append(key, item);
    }

    template <class T>
        requires requires(const T& object) { object.to_value(); }
    Value(const T& object) : Value(object.to_value()) {}

    [[gnu::noinline]] static Value list(std::vector<Value> items = {}) {
        Value list;
        list.type_ = FOVEA_LIST;
        list.items_ = std::move(items);
        return list;
    }

    /// Entries that are null are left out.
    [[gnu::noinline]] static Value table(std::initializer_list<std::pair<std::string_view, Value>> entries = {}) {
        Value table;
        table.type_ = FOVEA_TABLE;
        for (const auto& [key, item] : entries)
            if (!item.is_null()) table.set(key, item);
        return table;
    }

    std::int32_t type() const { return type_; }
    bool is_null() const { return type_ == FOVEA_NULL; }
    bool is_number() const { return type_ == FOVEA_NUMBER || type_ == FOVEA_INTEGER; }
    bool is_text() const { return type_ == FOVEA_TEXT; }
    bool is_list() const { return type_ == FOVEA_LIST; }
    bool is_table() const { return type_ == FOVEA_TABLE; }

    /// The items of a list, or the values of a table; empty for anything else.
    const std::vector<Value>& items() const { return items_; }
    /// The keys of a table, in step with `items`.
    const std::vector<std::string>& keys() const { return keys_; }
    std::size_t size() const { return items_.size(); }

    /// The entry with this key; null if there is none, or if this is no table.
    [[gnu::noinline]] const Value& operator[](std::string_view key) const {
        static const Value null;
        const std::size_t index = find(key);
        return index < keys_.size() ? items_[index] : null;
    }
    const Value& at(std::size_t index) const { return items_.at(index); }
    bool has(std::string_view key) const { return !(*this)[key].is_null(); }

    /// Adds or replaces an entry. Null turns into a table.
    [[gnu::noinline]] Value& set(std::string_view key, Value item) {
        const std::size_t index = find(key);
        if (index == keys_.size()) return append(key, std::move(item));
        items_[index] = std::move(item);
        return *this;
    }

    /// Adds an entry whose key is known to be new, without the search that `set` makes.
    [[gnu::noinline]] Value& append(std::string_view key, Value item) {
        become(FOVEA_TABLE, "a table");
        keys_.emplace_back(key);
        items_.push_back(std::move(item));
        return *this;
    }

    /// Sets each entry of another table.
    [[gnu::noinline]] Value& update(const Value& other) {
        for (std::size_t i = 0; i < other.keys_.size(); ++i) set(other.keys_[i], other.items_[i]);
        return *this;
    }

    /// Adds an item. Null turns into a list.
    [[gnu::noinline]] Value& push(Value item) {
        become(FOVEA_LIST, "a list");
        items_.push_back(std::move(item));
        return *this;
    }

    const std::string& text() const {
        expect(is_text(), "text");
        return text_;
    }

    /// Null reads as `undefined`.
    double number() const {
        if (is_null()) return undefined;
        expect(is_number(), "a number");
        return type_ == FOVEA_INTEGER ? static_cast<double>(integer_) : number_;
    }

    /// Converts to a number, text, an optional, vector or map of those, or a type with `from_value`.
    /// Null reads as an empty optional, vector or map. Throws if the type differs.
    template <class T> T as() const {
        if constexpr (std::same_as<T, Value>) {
            return *this;
        } else if constexpr (std::integral<T>) {
            constexpr bool boolean = std::same_as<T, bool>;
            expect(type_ == (boolean ? FOVEA_BOOLEAN : FOVEA_INTEGER), boolean ? "true or false" : "an integer");
            return static_cast<T>(integer_);
        } else if constexpr (std::floating_point<T>) {
            return static_cast<T>(number());
        } else if constexpr (detail::is_a<T, std::optional>) {
            return is_null() ? T() : T(as<typename T::value_type>());
        } else if constexpr (detail::is_a<T, std::vector>) {
            expect(is_list() || is_null(), "a list");
            T list;
            list.reserve(size());
            for (const Value& item : items_) list.push_back(item.as<typename T::value_type>());
            return list;
        } else if constexpr (detail::is_a<T, std::map>) {
            expect(is_table() || is_null(), "a table");
            T map;
            for (std::size_t i = 0; i < size(); ++i) map[keys_[i]] = items_[i].as<typename T::mapped_type>();
            return map;
        } else if constexpr (requires { T::from_value(*this); }) {
            return T::from_value(*this);
        } else {
            return T(text());
        }
    }

    template <class T> T value_or(T fallback) const { return is_null() ? std::move(fallback) : as<T>(); }
    std::string value_or(const char* fallback) const { return is_null() ? fallback : text(); }

    [[gnu::noinline]] bool operator==(const Value& other) const {
        if (is_number() && other.is_number() && type_ != other.type_) return number() == other.number();
        return type_ == other.type_ && integer_ == other.integer_ && number_ == other.number_ && text_ == other.text_ &&
               keys_ == other.keys_ && items_ == other.items_;
    }

private:
    std::size_t find(std::string_view key) const {
        std::size_t index = 0;
        while (index < keys_.size() && keys_[index] != key) ++index;
        return index;
    }

    [[gnu::noinline]] static void expect(bool holds, const char* wanted) {
        if (!holds) throw Error(std::string("expected ") + wanted + ", but found another kind of value");
    }

    void become(std::int32_t type, const char* name) {
        if (is_null()) type_ = type;
        expect(type_ == type, name);
    }

    std::int32_t type_ = FOVEA_NULL;
    std::int64_t integer_ = 0;
    double number_ = 0;
    std::string text_;
    std::vector<std::string> keys_;
    std::vector<Value> items_;
};

} // namespace fovea
