#include "kernel/core/store/records.hpp"

#include "kernel/core/io/json.hpp"

#include <fovea/record.hpp>

#include <fmt/format.h>

#include <fcntl.h>
#include <fstream>

namespace fovea::kernel {
namespace {

constexpr const char* attempt_prefix = "fovea/attempt/";

} // namespace

Records::Records(const std::filesystem::path& path, int flags) : path_(path), file_(path, flags) {
    index_lines();
}

Records Records::of_run(const std::filesystem::path& folder) {
    return {folder / "records.jsonl", O_RDONLY};
}

Records::Records(const std::filesystem::path& path) : Records(path, O_RDWR | O_CREAT | O_APPEND) {
    // Only a torn line is cut off, so that the file's time stays that of its last record.
    if (std::cmp_not_equal(std::filesystem::file_size(path), end_)) file_.truncate(end_);
    if (end_ == 0) write_line(Value::table({{"format", records_format}, {"fovea", FOVEA_VERSION}}));
}

void Records::index_lines() {
    std::ifstream lines(path_, std::ios::binary);
    std::size_t number = 0;
    for (std::string line; std::getline(lines, line) && !lines.eof(); end_ += line.size() + 1) {
        const std::string place = fmt::format("{}:{}", path_.string(), ++number);
        Value parsed;
        try {
            parsed = parse_json(line, place);
        } catch (const InputError&) {
            if (lines.peek() == std::ifstream::traits_type::eof()) return;
        }
        if (number == 1 && parsed["format"].is_number()) {
            refuse_newer_format(parsed, records_format, path_.string());
        } else if (number > 1 && parsed["key"].is_text()) {
            spans_[parsed["key"].text()] = {end_, line.size()};
        } else {
            throw InputError(place + " is damaged\ndelete that line to redo its work, or start again with --fresh");
        }
    }
}

void Records::write_line(const Value& line) {
    using namespace std::chrono_literals;
    const std::string text = write_json(line) + '\n';
    try {
        file_.write(text);
    } catch (const Error&) {
        file_.truncate(end_);
        throw;
    }
    end_ += text.size();
    // A kill loses nothing that was written. A power cut might, so sync too, but not for each of a burst.
    const auto now = std::chrono::steady_clock::now();
    if (now - synced_ < 250ms) return;
    file_.sync();
    synced_ = now;
}

void Records::append(const std::string& key, const Value& record) {
    const std::scoped_lock lock(mutex_);
    if (spans_.contains(key)) throw Error(fmt::format("the record \"{}\" was written twice", key));
    const std::size_t start = end_;
    write_line(Value::table({{"key", key}, {"record", record}}));
    spans_[key] = {start, end_ - start - 1};
}

Value Records::read(Span span) const {
    return parse_json(file_.read(span.offset, span.length), path_.string())["record"];
}

std::optional<Value> Records::find(const std::string& key) const {
    const std::scoped_lock lock(mutex_);
    const auto found = spans_.find(key);
    return found == spans_.end() ? std::nullopt : std::optional(read(found->second));
}

void Records::each(const std::string& prefix, const std::function<void(const Value&)>& visit) const {
    std::vector<Span> spans;
    {
        const std::scoped_lock lock(mutex_);
        for (auto at = spans_.lower_bound(prefix); at != spans_.end() && at->first.starts_with(prefix); ++at)
            spans.push_back(at->second);
    }
    for (const Span span : spans) visit(read(span));
}

std::size_t Records::size() const {
    const std::scoped_lock lock(mutex_);
    return spans_.size();
}

std::vector<std::string> Records::task_keys() const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> keys;
    for (const auto& [key, span] : spans_)
        if (!key.starts_with("fovea/")) keys.push_back(key);
    return keys;
}

void Records::add_attempt(double seconds) {
    std::size_t last = 0;
    each(attempt_prefix, [&](const Value& attempt) { last = std::max(last, attempt["number"].as<std::size_t>()); });
    append(attempt_prefix + std::to_string(last + 1), Value::table({{"number", last + 1}, {"seconds", seconds}}));
}

double Records::seconds() const {
    double total = 0;
    each(attempt_prefix, [&](const Value& attempt) { total += attempt["seconds"].number(); });
    return total;
}

} // namespace fovea::kernel
