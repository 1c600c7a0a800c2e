#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace fovea::kernel {

/// Runs loops on a fixed number of threads, the caller's among them. The others sleep between loops.
class ThreadPool {
public:
    explicit ThreadPool(int threads);
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool();

    int threads() const { return static_cast<int>(workers_.size()) + 1; }

    /// `body` must not throw. A loop started while another runs, or within one, stays on its caller's thread.
    void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& body);

private:
    struct Loop {
        const std::function<void(std::int64_t)>* body;
        std::int64_t count;
        std::atomic<std::int64_t> next = 0;

        void work();
    };

    void serve();

    std::mutex mutex_;
    std::condition_variable started_;
    std::condition_variable finished_;
    Loop* loop_ = nullptr;
    int working_ = 0;
    bool stopping_ = false;
    std::vector<std::jthread> workers_;
};

} // namespace fovea::kernel
