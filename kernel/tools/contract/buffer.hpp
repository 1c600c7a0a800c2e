// The numbers that a plugin is given, and what is expected of those that it gives back.
#pragma once

#include <fovea/image.hpp>

#include <functional>

namespace fovea::kernel::contract {

using Values = std::vector<double>;

/// A tensor with a margin at each end. The margins, and an output until it is written, hold a NaN that no arithmetic
/// makes. So a write beyond the tensor shows, and a read beyond it spoils the result.
class Buffer {
public:
    /// An output, or with `values` an input. `name` is for messages.
    Buffer(const char* name, std::vector<std::int64_t> shape, const Values& values = {});

    const fovea_tensor* tensor();
    /// An output's values, which must all be written and finite.
    Values written() const;
    /// For an input.
    void expect_unchanged() const;

private:
    void expect_margins() const;

    const char* name_;
    std::vector<std::int64_t> shape_;
    std::vector<float> floats_;
    std::vector<float> before_;
    fovea_tensor tensor_{};
};

/// Made-up pictures, one after another: waves and grain, within 0.05..0.95. Each depends only on its number.
Values pictures(Extent extent, int count = 1, int first = 0);

/// The part `index` of `count` equal ones.
Values part(const Values& values, std::size_t index, std::size_t count);

/// The tolerance for results that may differ by float rounding, as between two batch sizes.
inline constexpr double rounding = 1e-3;

/// `tolerance` is a share of the greatest magnitude. `otherwise` opens the message.
void expect_same(const Values& first, const Values& second, const std::string& otherwise, double tolerance = 0);

/// Allows for float rounding. `where` ends the message.
void expect_within_unit(const Values& values, const std::string& where);

/// Each of the `cases` must give the same on several threads at once as it does alone.
void expect_thread_safe(std::size_t cases, const std::function<Values(std::size_t)>& compute);

} // namespace fovea::kernel::contract
