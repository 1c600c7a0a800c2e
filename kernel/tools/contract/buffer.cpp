#include "kernel/tools/contract/buffer.hpp"

#include "kernel/tools/contract/checks.hpp"

#include <fovea/random.hpp>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstring>
#include <future>

namespace fovea::kernel::contract {
namespace {

constexpr std::ptrdiff_t margin = 4096;
constexpr std::uint32_t untouched_bits = 0x7fc0fee1;

bool is_untouched(float value) {
    return std::bit_cast<std::uint32_t>(value) == untouched_bits;
}

} // namespace

Buffer::Buffer(const char* name, std::vector<std::int64_t> shape, const Values& values)
    : name_(name), shape_(std::move(shape)) {
    std::int64_t size = 1;
    for (const std::int64_t length : shape_) size *= length;
    floats_.assign(size + 2 * margin, std::bit_cast<float>(untouched_bits));
    std::ranges::copy(values, floats_.begin() + margin);
    if (!values.empty()) before_ = floats_;
}

const fovea_tensor* Buffer::tensor() {
    tensor_ = {&floats_[margin], 1, 0, static_cast<std::int32_t>(shape_.size()), 2, 32, 1, shape_.data(), nullptr, 0};
    return &tensor_;
}

void Buffer::expect_margins() const {
    const std::span all(floats_);
    expect(std::ranges::all_of(all.first(margin), is_untouched), "it writes before the start of `{}`", name_);
    expect(std::ranges::all_of(all.last(margin), is_untouched), "it writes past the end of `{}`", name_);
}

Values Buffer::written() const {
    expect_margins();
    const std::span inside(floats_.begin() + margin, floats_.end() - margin);
    const auto left = std::ranges::count_if(inside, is_untouched);
    expect(left == 0, "it leaves {} of the {} values of `{}` unwritten, or makes them from memory that nobody wrote",
           left, inside.size(), name_);
    expect(std::ranges::all_of(inside, [](float value) { return std::isfinite(value); }),
           "it writes NaN or infinity to `{}`", name_);
    return {inside.begin(), inside.end()};
}

void Buffer::expect_unchanged() const {
    expect_margins();
    expect(std::memcmp(floats_.data(), before_.data(), before_.size() * sizeof(float)) == 0,
           "it changes `{}`, which is only lent to it", name_);
}

Values pictures(Extent extent, int count, int first) {
    Values values;
    values.reserve(3 * extent.area() * count);
    for (int plane = 3 * first; plane < 3 * (first + count); ++plane) {
        Random random(plane);
        const double level = random.uniform(0.3, 0.7);
        const double down = random.uniform(3, 12) / extent.height;
        const double across = random.uniform(3, 12) / extent.width;
        for (int y = 0; y < extent.height; ++y)
            for (int x = 0; x < extent.width; ++x)
                values.push_back(
                    static_cast<float>(level + 0.2 * std::sin(down * y + across * x) + random.uniform(-0.05, 0.05)));
    }
    return values;
}

Values part(const Values& values, std::size_t index, std::size_t count) {
    const std::size_t size = values.size() / count;
    const std::span chosen = std::span(values).subspan(index * size, size);
    return {chosen.begin(), chosen.end()};
}

void expect_same(const Values& first, const Values& second, const std::string& otherwise, double tolerance) {
    expect(first.size() == second.size(), "{}: {} numbers, and {}", otherwise, first.size(), second.size());
    double greatest = 0;
    for (const double value : first)
        if (std::isfinite(value)) greatest = std::max(greatest, std::abs(value));
    // The floor is for results that are all near 0, by cancellation.
    const double allowed = tolerance * std::max(greatest, 1e-2);
    for (std::size_t i = 0; i < first.size(); ++i)
        expect(first[i] == second[i] || std::abs(first[i] - second[i]) <= allowed ||
                   (std::isnan(first[i]) && std::isnan(second[i])),
               "{}: {:.9g} and {:.9g} at index {}", otherwise, first[i], second[i], i);
}

void expect_within_unit(const Values& values, const std::string& where) {
    for (const double value : values) expect(value > -1e-5 && value < 1 + 1e-5, "it gives {:.6g} {}", value, where);
}

void expect_thread_safe(std::size_t cases, const std::function<Values(std::size_t)>& compute) {
    std::vector<Values> alone(cases);
    for (std::size_t i = 0; i < cases; ++i) alone[i] = compute(i);
    // Long enough for the calls to overlap even on one core.
    const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
    const auto work = [&](std::size_t first) {
        for (std::size_t i = first; i < first + cases || std::chrono::steady_clock::now() < until; ++i)
            expect_same(alone[i % cases], compute(i % cases), "a call alone and the same among others differ");
    };
    std::array<std::future<void>, 4> threads;
    for (std::size_t i = 0; i < threads.size(); ++i) threads[i] = std::async(std::launch::async, work, i);
    for (std::future<void>& thread : threads) thread.get();
}

} // namespace fovea::kernel::contract
