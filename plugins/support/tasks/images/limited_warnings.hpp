#pragma once

#include <fovea/host.hpp>

namespace fovea::pipeline {

/// Shows the first few warnings of one kind, which may otherwise come for each of a hundred thousand images.
class LimitedWarnings {
public:
    explicit LimitedWarnings(Host host) : host_(host) {}

    /// Any thread may call it.
    void warn(const std::string& message) {
        constexpr int shown = 10;
        if (const int count = ++count_; count <= shown)
            host_.warn(message + (count == shown ? "\nno more of these are shown" : ""));
    }

private:
    Host host_;
    std::atomic<int> count_ = 0;
};

} // namespace fovea::pipeline
