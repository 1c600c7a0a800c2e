#include "kernel/tools/console.hpp"

#include "kernel/core/io/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fovea::kernel {

std::string duration_text(double seconds) {
    const long whole = std::lround(seconds);
    if (whole < 60) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
    return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

std::string printable(std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7f; }, '?');
    return text;
}

void Console::note(const std::string& message) {
    if (!quiet_) print("note", message);
}

void Console::warn(const std::string& message) {
    print("warning", message);
}

void Console::error(const std::string& message) {
    print("error", message);
}

void Console::print(const std::string& level, const std::string& message) {
    const std::string prefix = level == "note" ? "" : level + ": ";
    std::string text = prefix;
    for (const char c : printable(message)) text += c == '\n' ? '\n' + std::string(prefix.size(), ' ') : std::string{c};
    if (json_) text = write_json(Value::table({{"level", level}, {"text", printable(message)}}));
    const std::scoped_lock lock(mutex_);
    if (!shown_.insert(text).second) return;
    erase_bar();
    *stream_ << text << '\n' << std::flush;
}

void Console::progress(const std::string& unit, std::int64_t done, std::int64_t total, const std::string& note) {
    using namespace std::chrono_literals;
    if (quiet_) return;
    const std::scoped_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    if (unit != unit_ || done < last_done_) {
        unit_ = unit;
        first_done_ = done;
        started_ = drawn_ = now;
    }
    last_done_ = done;
    if (now - drawn_ < (terminal_ || json_ ? 100ms : 10s)) return;
    drawn_ = now;

    std::string line = total > 0 ? fmt::format("{}/{} {}", done, total, unit) : fmt::format("{} {}", done, unit);
    const double rate = static_cast<double>(done - first_done_) / std::chrono::duration<double>(now - started_).count();
    if (rate > 0) line += rate < 100 ? fmt::format(", {:.2g}/s", rate) : fmt::format(", {:.0f}/s", rate);
    if (rate > 0 && total > done)
        line += fmt::format(", {} left", duration_text(static_cast<double>(total - done) / rate));
    if (!note.empty()) line += ", " + printable(note);
    if (json_)
        line = write_json(Value::table({{"level", "progress"}, {"text", line}, {"done", done}, {"total", total}}));
    if (json_ || !terminal_) {
        *stream_ << line << '\n' << std::flush;
        return;
    }
    constexpr std::int64_t width = 20;
    const std::int64_t filled = total > 0 ? std::clamp<std::int64_t>(width * done / total, 0, width) : 0;
    // Wrapping is off while the line is drawn, so that a narrow terminal does not scroll.
    *stream_ << fmt::format("\r\x1b[?7l{:█<{}}{:░<{}} {}\x1b[K\x1b[?7h", "", filled, "", width - filled, line)
             << std::flush;
    bar_visible_ = true;
}

void Console::clear() {
    const std::scoped_lock lock(mutex_);
    erase_bar();
}

void Console::erase_bar() {
    if (bar_visible_) *stream_ << "\r\x1b[K" << std::flush;
    bar_visible_ = false;
}

} // namespace fovea::kernel
