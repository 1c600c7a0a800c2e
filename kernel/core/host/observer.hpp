#pragma once

#include <cstdint>
#include <string>

namespace fovea::kernel {

/// Hears what a run has to say while it works. Any thread may call it, and a message may come more than once.
class Observer {
public:
    Observer() = default;
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;
    virtual ~Observer() = default;

    virtual void note(const std::string& message) = 0;
    virtual void warn(const std::string& message) = 0;
    /// A failure that could not be thrown.
    virtual void error(const std::string& message) = 0;
    virtual void progress(const std::string& unit, std::int64_t done, std::int64_t total, const std::string& note) = 0;
};

} // namespace fovea::kernel
