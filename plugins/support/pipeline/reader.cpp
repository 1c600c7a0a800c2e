#include "pipeline/reader.hpp"

#include <algorithm>

namespace fovea::pipeline {

Reader::Reader(Host host, const Data& data, std::vector<std::size_t> indices, std::optional<imaging::Fit> fit,
               std::size_t ahead)
    : Reader(
          host, [&data, fit = std::move(fit)](std::size_t i) { return data.load(i, fit); }, std::move(indices), ahead) {
}

Reader::Reader(Host host, const Data& data, std::vector<std::size_t> indices, Fits fits, std::size_t ahead)
    : Reader(
          host, [&data, fits = std::move(fits)](std::size_t i) { return load(data, i, fits); }, std::move(indices),
          ahead) {}

Reader::Reader(Host host, std::function<Loaded(std::size_t)> load, std::vector<std::size_t> indices, std::size_t ahead)
    : warner_(host), load_(std::move(load)), indices_(std::move(indices)), ahead_(ahead) {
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
        std::packaged_task<Loaded()> load([this, index = indices_[started_++]] { return load_(index); });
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
