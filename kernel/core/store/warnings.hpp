// Nothing is said on standard error alone: each warning reaches the summary, the report and the gates.
#pragma once

#include "kernel/core/store/records.hpp"

#include <set>

namespace fovea::kernel {

/// The warnings of one run. Any thread may add to them.
class Warnings {
public:
    /// `opening` came before there was a run to hold them.
    Warnings(Records& records, std::set<std::string> opening) : records_(&records), fresh_(std::move(opening)) {}

    /// One that each attempt gives again for as long as it holds.
    void add(const std::string& text);
    /// One that came with some work. It becomes a record, since a resumed run does not repeat that work.
    void record(const std::string& text);
    /// Both kinds, sorted.
    std::set<std::string> all() const;

    /// Records those of another run, such as a shard.
    static void copy(const Records& from, Records& to);

private:
    Records* records_;
    std::set<std::string> fresh_;
    mutable std::mutex mutex_;
};

} // namespace fovea::kernel
