#include "pipeline/reader.hpp"

#include <algorithm>

namespace fovea::pipeline {

Reader::Reader(Host host, const Data& data, std::vector<std::size_t> indices, std::optional<imaging::Fit> fit,
               std::size_t ahead)
    : warner_(host), data_(&data), indices_(std::move(indices)), fit_(std::move(fit)), ahead_(ahead) {
    // Each thread holds a whole camera original while it decodes, so their number is capped.
    for (int i = 0; i < std::min(host.threads(), 8); ++i) threads_.emplace_back([this] { serve(); });
}

Reader::~Reader() {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
    changed_.notify_all();
}

void Reader::serve() {
    while (true) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return stopping_ || waiting_.size() < ahead_; });
        if (stopping_ || started_ == indices_.size()) return;
        std::packaged_task<Loaded()> load([this, index = indices_[started_++]] { return data_->load(index, fit_); });
        waiting_.push_back(load.get_future());
        changed_.notify_all();
        lock.unlock();
        load();
    }
}

Loaded Reader::next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !waiting_.empty(); });
    std::future<Loaded> coming = std::move(waiting_.front());
    waiting_.pop_front();
    changed_.notify_all();
    lock.unlock();

    ++taken_;
    Loaded loaded = coming.get();
    for (const std::string& warning : loaded.warnings) warner_.warn(warning);
    return loaded;
}

} // namespace fovea::pipeline
