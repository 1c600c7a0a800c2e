#pragma once

#include "tasks/images/inspection.hpp"
#include "tasks/search/options.hpp"
#include "tasks/search/periodic_axes.hpp"
#include "tasks/search/records.hpp"

#include <fovea/optimizer.hpp>

#include <mutex>

namespace fovea::pipeline {

/// The most queries of one step towards the critical strength. So close to it the margin is nearly 0, and a bound
/// would take the whole budget, while the bracket asks only whether there is a break.
inline constexpr std::int64_t critical_patience = 500;

/// A recheck takes this many times the queries of the verdict that it tests.
inline constexpr std::int64_t recheck_depth = 10;

/// One [[perturbation]], at each of its strengths.
class Sweep {
public:
    Sweep(Host host, Value table);

    /// As the config lists them, but rising. A perturbation without a strength has one, which is null.
    const std::vector<Value>& strengths() const { return strengths_; }
    const Perturbation& listed(std::size_t strength_index) const { return listed_[strength_index]; }
    bool nested() const { return listed_.front().nested(); }
    /// Whether strengths are whole numbers, like the size of a kernel.
    bool discrete() const { return strengths_.front().type() == FOVEA_INTEGER; }

    /// The perturbation at any other strength; null if it refuses that one. Any thread may call it.
    const Perturbation* at(double strength) const;
    /// Those of one of its perturbations, found once for each size of picture. Any thread may call it.
    std::span<const PeriodicAxis> periodic_axes(const Perturbation& perturbation, StageSizes sizes) const;

private:
    Host host_;
    Value table_;
    std::vector<Value> strengths_;
    std::vector<Perturbation> listed_;
    mutable std::mutex mutex_;
    mutable std::map<double, std::optional<Perturbation>> others_;
    /// By the working copy's height and width too; the model's size is the same throughout.
    mutable std::map<std::tuple<const Perturbation*, int, int>, std::vector<PeriodicAxis>> periodic_axes_;
};

/// Every search that an image goes through.
struct Plan {
    Plan(Host host, const SearchOptions& options);

    /// The place in `cases` of one of a sweep's strengths, searched by an optimizer.
    std::size_t case_of(std::size_t sweep, std::size_t strength_index, std::size_t optimizer) const;
    const Perturbation& perturbation_of(std::size_t case_index) const;
    /// Whether any perturbation acts before the fit.
    bool at_camera() const;
    /// Throws an InputError unless the setup has an answer to change, and any mask can follow each perturbation.
    void require_suited(const Setup& setup) const;
    /// What one image may cost.
    Passes passes(const SearchOptions& options) const;
    /// A line for each perturbation and optimizer.
    std::vector<std::string> description() const;

    std::deque<Sweep> sweeps;
    std::vector<Optimizer> optimizers;
    std::vector<Optimizer> deep_optimizers; ///< with `recheck`: the same, with the budget for one
    std::vector<SearchCase> cases;          ///< by sweep, then strength, then optimizer
};

} // namespace fovea::pipeline
