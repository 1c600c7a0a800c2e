#pragma once

// LLVM's and Intel's OpenMP have these; GNU's does not, and then they are null.
extern "C" {
[[gnu::weak]] int kmp_get_blocktime();
[[gnu::weak]] void kmp_set_blocktime(int milliseconds);
}

namespace fovea::learning {

/// While it lives, OpenMP's threads wait for the next operation instead of sleeping. The host has them sleep at
/// once, but a training step is hundreds of operations in a row, and each would pay for waking them.
class Spinning {
public:
    Spinning() : before_(kmp_get_blocktime != nullptr ? kmp_get_blocktime() : 0) { set(5); }
    Spinning(const Spinning&) = delete;
    Spinning& operator=(const Spinning&) = delete;
    ~Spinning() { set(before_); }

private:
    static void set(int milliseconds) {
        if (kmp_set_blocktime != nullptr) kmp_set_blocktime(milliseconds);
    }

    int before_;
};

} // namespace fovea::learning
