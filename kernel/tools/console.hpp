#pragma once

#include "kernel/core/host/observer.hpp"

#include <chrono>
#include <cstdint>
#include <mutex>
#include <ostream>
#include <set>
#include <string>

namespace fovea::kernel {

/// Messages and progress, for standard error. Any thread may use it.
class Console final : public Observer {
public:
    /// On a `terminal`, progress is a bar; elsewhere an occasional line. `quiet` leaves warnings and errors.
    Console(std::ostream& stream, bool terminal, bool quiet) : stream_(&stream), terminal_(terminal), quiet_(quiet) {}

    /// From now on, for a program to read: a line of JSON for each message, with its `level` and `text`. Progress has
    /// the level "progress", and `done` and `total` besides.
    void use_json() { json_ = true; }

    void note(const std::string& message) override;
    void warn(const std::string& message) override;
    void error(const std::string& message) override;
    void progress(const std::string& unit, std::int64_t done, std::int64_t total, const std::string& note) override;
    /// Takes the bar off the screen.
    void clear();

private:
    using Clock = std::chrono::steady_clock;

    void print(const std::string& level, const std::string& message);
    void erase_bar();

    std::ostream* stream_;
    bool terminal_;
    bool quiet_;
    bool json_ = false;
    std::mutex mutex_;
    std::set<std::string> shown_;
    bool bar_visible_ = false;
    std::string unit_;
    std::int64_t first_done_ = 0; ///< work of an earlier attempt does not count towards the rate
    std::int64_t last_done_ = 0;
    Clock::time_point started_;
    Clock::time_point drawn_;
};

/// "42 s", "3 min 5 s" or "2 h 10 min".
std::string duration_text(double seconds);

/// The text with its control characters replaced, so that a file's name cannot drive the terminal.
std::string printable(std::string text);

} // namespace fovea::kernel
