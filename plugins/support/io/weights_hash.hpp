// Compares the hashes by which models are known (`ModelInfo::hash`).
//
// That of a file is a digest. A live model also depends on code that no digest covers, so its hash is
// DIGEST/WEIGHTS/INPUT/ANSWERS:
//   DIGEST   all that release 0.1 knew it by
//   WEIGHTS  a digest of the tensors that Fovea can see, if any
//   INPUT    a digest of its size, mean and std, on which its answers depend
//   ANSWERS  its outputs for fixed images, as "E:N,N,...": multiples of 2^E; see sdk/python/fovea/_signature.py
#pragma once

#include <algorithm>
#include <cmath>
#include <sstream>
#include <string>
#include <vector>

namespace fovea::files {
namespace detail {

inline std::vector<std::string> hash_fields(const std::string& hash) {
    std::vector<std::string> fields;
    std::istringstream text(hash);
    for (std::string field; std::getline(text, field, '/');) fields.push_back(field);
    return fields;
}

struct RoundedAnswers {
    explicit RoundedAnswers(const std::string& field) {
        std::istringstream text(field);
        int exponent = 0;
        text >> exponent;
        step = std::ldexp(1.0, exponent);
        for (double count = 0; text.ignore() >> count;) values.push_back(count * step);
    }

    double step = 0;
    std::vector<double> values;
};

} // namespace detail

/// The part of a hash that is the same on every machine for a file or a module. Build further digests from this.
inline std::string digest_in(const std::string& hash) {
    return hash.substr(0, hash.find('/'));
}

/// Whether two hashes stand for one network, allowing for another machine's rounding. Answers under another size, mean
/// or std cannot be compared and do not count, so the caller compares the preprocessing too.
inline bool same_weights(const std::string& first, const std::string& second) {
    enum Field : std::size_t { weights = 1, input, answers, fields }; // NOLINT(performance-enum-size)
    const auto a = detail::hash_fields(first);
    const auto b = detail::hash_fields(second);
    if (a.size() != fields || b.size() != fields) return digest_in(first) == digest_in(second);
    if (a[weights] != b[weights]) return false;
    if (a[input] != b[input]) return true;
    const detail::RoundedAnswers x(a[answers]);
    const detail::RoundedAnswers y(b[answers]);
    const double step = std::max(x.step, y.step);
    return std::ranges::equal(x.values, y.values, [=](double p, double q) { return std::abs(p - q) <= step; });
}

} // namespace fovea::files
