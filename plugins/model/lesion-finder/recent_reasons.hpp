#pragma once

#include <fovea/image.hpp>

#include <algorithm>
#include <deque>
#include <mutex>
#include <optional>
#include <string_view>

namespace fovea::lesion_finder {

/// A task asks for an image's reason just after its score, and this spares it a second pass.
class RecentReasons {
public:
    /// `reason` must outlive this.
    void keep(ConstImage image, std::string_view reason) {
        const std::size_t hash = hash_of(image);
        const std::scoped_lock lock(mutex_);
        if (entries_.size() == capacity) entries_.pop_back();
        entries_.push_front({hash, reason});
    }

    std::optional<std::string_view> find(ConstImage image) {
        const std::size_t hash = hash_of(image);
        const std::scoped_lock lock(mutex_);
        const auto entry = std::ranges::find(entries_, hash, &Entry::hash);
        return entry == entries_.end() ? std::nullopt : std::optional(entry->reason);
    }

private:
    struct Entry {
        std::size_t hash;
        std::string_view reason;
    };

    static constexpr std::size_t capacity = 1024;

    static std::size_t hash_of(ConstImage image) {
        return std::hash<std::string_view>()({reinterpret_cast<const char*>(image.data), image.size() * sizeof(float)});
    }

    std::mutex mutex_;
    std::deque<Entry> entries_;
};

} // namespace fovea::lesion_finder
