// Carries values and exceptions across the C ABI, in both directions. Plugin authors need none of it.
#pragma once

#include <fovea/value.hpp>

#include <exception>
#include <functional>

namespace fovea::detail {

[[gnu::noinline]] inline Value copy(const fovea_value& value) {
    switch (value.type) {
    case FOVEA_BOOLEAN: return value.integer != 0;
    case FOVEA_INTEGER: return value.integer;
    case FOVEA_NUMBER: return value.number;
    case FOVEA_TEXT: return std::string(value.text, value.count);
    case FOVEA_LIST: {
        Value list = Value::list();
        for (std::size_t i = 0; i < value.count; ++i) list.push(copy(value.items[i]));
        return list;
    }
    case FOVEA_TABLE: {
        Value table = Value::table();
        for (std::size_t i = 0; i < value.count; ++i) table.append(value.items[i].key, copy(value.items[i]));
        return table;
    }
    default: return {};
    }
}

/// A `fovea_value` that points into a Value, which must outlive it.
class Borrowed {
public:
    explicit Borrowed(const Value& value) { fill(root_, value); }
    const fovea_value* get() const { return &root_; }

private:
    void fill(fovea_value& view, const Value& value) {
        view.type = value.type();
        if (view.type == FOVEA_BOOLEAN) view.integer = value.as<bool>() ? 1 : 0;
        if (view.type == FOVEA_INTEGER) view.integer = value.as<std::int64_t>();
        if (value.is_number()) view.number = value.number();
        if (value.is_text()) {
            view.text = value.text().c_str();
            view.count = value.text().size();
        }
        if (value.size() == 0) return;
        fovea_value* items = levels_.emplace_back(value.size()).data();
        view.items = items;
        view.count = value.size();
        for (std::size_t i = 0; i < value.size(); ++i) {
            fill(items[i], value.at(i));
            if (value.is_table()) items[i].key = value.keys()[i].c_str();
        }
    }

    fovea_value root_{};
    std::vector<std::vector<fovea_value>> levels_;
};

[[gnu::noinline]] inline void send(const fovea_reply* reply, const Value& value) {
    reply->value(reply->context, Borrowed(value).get());
}

/// The callee's side: runs `body`, and turns what it throws into a status and a message.
template <class Body> fovea_status guard(const fovea_reply* reply, Body&& body) noexcept {
    try {
        std::forward<Body>(body)();
        return FOVEA_OK;
    } catch (const Error& error) {
        reply->error(reply->context, error.what());
        return error.status();
    } catch (const std::exception& error) {
        reply->error(reply->context, error.what());
    } catch (...) {
        reply->error(reply->context, "an exception of unknown type");
    }
    return FOVEA_FAILED;
}

/// The caller's side: receives a function's values, and turns its status back into an exception.
class Answer {
public:
    /// Values go to `visit` as they come; without it, the last one is kept.
    explicit Answer(std::function<void(Value)> visit = {}) : visit_(std::move(visit)) {}
    Answer(const Answer&) = delete;
    Answer& operator=(const Answer&) = delete;

    const fovea_reply* reply() const { return &reply_; }

    /// `culprit`, if given, is named in the message of a failure.
    [[gnu::noinline]] Value take(fovea_status status, const fovea_plugin* culprit = nullptr) {
        if (thrown_) std::rethrow_exception(thrown_);
        if (status == FOVEA_OK) return std::move(value_);
        if (culprit != nullptr && status != FOVEA_BAD_INPUT)
            message_ = std::string(culprit->kind) + " \"" + culprit->name + "\" failed: " + message_;
        raise(status, message_);
    }

private:
    static void on_value(void* context, const fovea_value* value) noexcept {
        auto& answer = *static_cast<Answer*>(context);
        if (answer.thrown_) return;
        try {
            if (answer.visit_) answer.visit_(copy(*value));
            else answer.value_ = copy(*value);
        } catch (...) {
            answer.thrown_ = std::current_exception();
        }
    }

    static void on_error(void* context, const char* message) noexcept {
        static_cast<Answer*>(context)->message_ = message;
    }

    fovea_reply reply_{this, on_value, on_error};
    std::function<void(Value)> visit_;
    Value value_;
    std::string message_;
    std::exception_ptr thrown_;
};

/// Calls a function of the ABI whose last argument is a reply, and returns what it replied.
template <class Function, class... Arguments>
Value call(const fovea_plugin* culprit, Function function, Arguments... arguments) {
    Answer answer;
    return answer.take(function(arguments..., answer.reply()), culprit);
}

} // namespace fovea::detail
