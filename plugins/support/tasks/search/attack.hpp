#pragma once

#include "tasks/pipeline/batch_runner.hpp"
#include "tasks/search/direction_scan.hpp"
#include "tasks/search/exploration.hpp"

#include <fovea/optimizer.hpp>

#include <set>

namespace fovea::pipeline {

/// The model's judgements of one image under one perturbation.
struct Memory {
    /// Those that a search has used. Asking for one again is free.
    std::map<Theta, Outcome> used;
    /// Those that the model gave ahead of need, to fill a batch. They count only once a search comes to them in
    /// its own order, so that no result depends on the batches.
    std::map<Theta, Outcome> ahead;
    /// Margins in a coarse arithmetic. No finding rests on one until it has been confirmed.
    std::map<Theta, double> estimates;
};

/// A point for the model to judge.
struct Request {
    Theta theta;
    bool coarse = false;

    bool operator==(const Request&) const = default;
};

void set_worst_case(Finding& finding, const Theta& theta, const Outcome& outcome);

/// The parameters at a point of the unit cube, to the 7 digits of images.csv, so that a row reproduces exactly.
Theta rounded_theta(const Box& box, std::span<const double> point);

/// One search of one box, from its first query to its verdict. It never calls the model.
class Attack {
public:
    struct Rules {
        bool stop_at_break = true;
        bool stop_at_bound = true; ///< at one above 0
        std::uint64_t seed = 0;
        std::int64_t patience = std::numeric_limits<std::int64_t>::max(); ///< queries after which no round is begun
        std::optional<double> clean_error = {};                           ///< given this, the search is an Exploration
    };

    /// The optimizer's bound stands only once the `periodic` axes have been scanned, within the same budget.
    Attack(const Perturbation& perturbation, std::span<const PeriodicAxis> periodic, const Optimizer& optimizer,
           Rules rules, Memory& memory);
    /// One that takes so many uniform samples, and gives no bound.
    Attack(const Perturbation& perturbation, int samples, Rules rules, Memory& memory);

    /// Goes on as far as the memory allows.
    void advance();
    bool done() const { return done_; }
    /// Whether it ended undecided where a search in float32 might not.
    bool needs_float32() const {
        return finding_.verdict == Verdict::undecided && exploration_ && exploration_->spoiled();
    }
    /// The next points that the memory lacks: at least one unless `done`, and at most `count`.
    std::vector<Request> wanted(std::size_t count) const;

    const Perturbation& perturbation() const { return *perturbation_; }
    const Rules& rules() const { return rules_; }
    const Finding& finding() const { return finding_; }
    /// At each point so far, in order.
    const std::vector<double>& margins() const { return margins_; }

private:
    /// Each is false if the model has yet to judge the point.
    bool take_next();
    bool confirm(const Exploration::Estimate& estimate);
    /// The margin in float32, which the finding learns of; none if the model has yet to give it.
    std::optional<double> use(const Theta& theta);
    const Exploration::Estimate* doubtful() const;
    double widened(double bound) const;
    void end_round();
    void tell_optimizer();
    /// False if there is nothing to scan, or nothing more.
    bool continue_scan();
    void begin_round(const std::vector<std::vector<double>>& points);
    void conclude();

    const Perturbation* perturbation_;
    Rules rules_;
    Memory* memory_;
    std::optional<Exploration> exploration_;
    std::set<Theta> explored_;
    std::optional<Search> search_; ///< none for uniform samples, or if every parameter is fixed
    std::int64_t max_queries_ = std::numeric_limits<std::int64_t>::max();
    double optimizer_bound_ = undefined;
    std::span<const PeriodicAxis> periodic_;
    std::optional<DirectionScan> scan_; ///< from the optimizer's first bound above 0
    bool scanning_ = false;             ///< the round is the scan's
    std::vector<Theta> round_;
    std::size_t next_ = 0;
    std::vector<double> points_; ///< all that the optimizer and the scan asked for
    std::vector<double> margins_;
    Finding finding_{Verdict::undecided};
    bool done_ = false;
};

} // namespace fovea::pipeline
