#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace fovea::pipeline {

/// Makes `count` things ahead of their use, on threads of its own, and hands them over in order.
template <class T> class Prefetcher {
public:
    /// `ahead` of them at most wait in memory.
    Prefetcher(std::size_t count, std::function<T(std::size_t)> make, std::size_t ahead, int threads)
        : make_(std::move(make)), count_(count), ahead_(ahead) {
        for (int i = 0; i < threads; ++i) threads_.emplace_back([this] { serve(); });
    }
    Prefetcher(const Prefetcher&) = delete;
    Prefetcher& operator=(const Prefetcher&) = delete;

    ~Prefetcher() {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
        changed_.notify_all();
    }

    bool done() const { return taken_ == count_; }

    /// Throws what making it threw.
    T next() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return !waiting_.empty(); });
        std::future<T> coming = std::move(waiting_.front());
        waiting_.pop_front();
        changed_.notify_all();
        lock.unlock();
        ++taken_;
        return coming.get();
    }

private:
    void serve() {
        while (true) {
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [this] { return stopping_ || waiting_.size() < ahead_; });
            if (stopping_ || started_ == count_) return;
            std::packaged_task<T()> make([this, index = started_++] { return make_(index); });
            waiting_.push_back(make.get_future());
            changed_.notify_all();
            lock.unlock();
            make();
        }
    }

    std::function<T(std::size_t)> make_;
    std::size_t count_;
    std::size_t ahead_;
    std::size_t taken_ = 0;
    std::size_t started_ = 0;
    bool stopping_ = false;
    std::deque<std::future<T>> waiting_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::jthread> threads_;
};

} // namespace fovea::pipeline
