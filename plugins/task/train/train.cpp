#include "folds.hpp"
#include "report.hpp"
#include "tasks/results/figure.hpp"
#include "training.hpp"

namespace fovea::train {
namespace {

class Train {
public:
    using Options = recipe::Options;

    static void declare(Params<Options>& params) {
        params.about("Trains a model, and writes it with its split for the other tasks to read");
        params.shardable();
        params.figures(results::usual_keys(
            {"images", "skipped", "forward_passes", "trained_on", "kept_epoch", "validation", "test", "loss"}));
        Options::declare(params);
    }

    Train(Options options, Host host) : options_(std::move(options)), host_(host) { options_.check(); }

    std::vector<std::string> prepare() { return training_.emplace(host_, options_).plan(); }
    std::vector<std::string> inspect() { return training_->inspect(); }

    void run(Run run) {
        if (options_.all_folds()) {
            training_.reset();
            run_folds(host_, run, options_);
            return;
        }
        if (run.get()->shards > 1)
            throw InputError("one model cannot be trained in shards\nleave out --shard, or share out task.folds");
        training_->run(run);
    }

    Summary summarise(Run run) const {
        return options_.all_folds() ? report_folds(run, options_) : report(run, options_);
    }

private:
    Options options_;
    Host host_;
    std::optional<Training> training_;
};

} // namespace
} // namespace fovea::train

FOVEA_TASK(fovea::train::Train, "train")
