#include "kernel/core/host/thread_pool.hpp"

namespace fovea::kernel {

ThreadPool::ThreadPool(int threads) {
    for (int i = 1; i < threads; ++i) workers_.emplace_back([this] { serve(); });
}

ThreadPool::~ThreadPool() {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
    started_.notify_all();
}

void ThreadPool::Loop::work() {
    for (std::int64_t index = next++; index < count; index = next++) (*body)(index);
}

void ThreadPool::parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& body) {
    Loop loop{&body, count};
    std::unique_lock lock(mutex_);
    const bool shared = loop_ == nullptr && count > 1;
    if (shared) loop_ = &loop;
    lock.unlock();
    if (shared) started_.notify_all();
    loop.work();
    if (!shared) return;
    lock.lock();
    finished_.wait(lock, [this] { return working_ == 0; });
    loop_ = nullptr;
}

void ThreadPool::serve() {
    std::unique_lock lock(mutex_);
    while (true) {
        started_.wait(lock, [this] { return stopping_ || (loop_ != nullptr && loop_->next < loop_->count); });
        if (stopping_) return;
        Loop& loop = *loop_;
        ++working_;
        lock.unlock();
        loop.work();
        lock.lock();
        if (--working_ == 0) finished_.notify_one();
    }
}

} // namespace fovea::kernel
