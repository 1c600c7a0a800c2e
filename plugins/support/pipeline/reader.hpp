#pragma once

#include "pipeline/sparing_warner.hpp"
#include "pipeline/stages.hpp"

#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

namespace fovea::pipeline {

/// Decodes images ahead of their use, on threads of its own, and hands them over in order.
class Reader {
public:
    /// `ahead` images at most wait in memory.
    Reader(Host host, const Data& data, std::vector<std::size_t> indices, std::optional<imaging::Fit> fit,
           std::size_t ahead);
    Reader(Host host, const Data& data, std::vector<std::size_t> indices, Fits fits, std::size_t ahead);
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader();

    bool done() const { return taken_ == indices_.size(); }
    /// The next image. Shows its warnings, and throws what reading it threw.
    Loaded next();

private:
    Reader(Host host, std::function<Loaded(std::size_t)> load, std::vector<std::size_t> indices, std::size_t ahead);

    void serve();

    SparingWarner warner_;
    std::function<Loaded(std::size_t)> load_;
    std::vector<std::size_t> indices_;
    std::size_t ahead_;
    std::size_t taken_ = 0;
    std::size_t started_ = 0;
    bool stopping_ = false;
    std::deque<std::future<Loaded>> waiting_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::jthread> threads_;
};

} // namespace fovea::pipeline
