#include "kernel/core/store/warnings.hpp"

namespace fovea::kernel {
namespace {

constexpr const char* prefix = "fovea/warning/";

void record_once(Records& records, const std::string& text) {
    if (!records.find(prefix + text)) records.append(prefix + text, Value::table({{"text", text}}));
}

} // namespace

void Warnings::add(const std::string& text) {
    const std::scoped_lock lock(mutex_);
    fresh_.insert(text);
}

void Warnings::record(const std::string& text) {
    const std::scoped_lock lock(mutex_);
    record_once(*records_, text);
}

std::set<std::string> Warnings::all() const {
    const std::scoped_lock lock(mutex_);
    std::set<std::string> texts = fresh_;
    records_->each(prefix, [&](const Value& record) { texts.insert(record["text"].text()); });
    return texts;
}

void Warnings::copy(const Records& from, Records& to) {
    from.each(prefix, [&](const Value& record) { record_once(to, record["text"].text()); });
}

} // namespace fovea::kernel
