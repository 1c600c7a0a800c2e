#include "search/gallery.hpp"

#include "pictured_case.hpp"
#include "tasks/images/preview.hpp"
#include "tasks/pipeline/batch_runner.hpp"
#include "tasks/pipeline/reference.hpp"
#include "tasks/stored/pattern_seeds.hpp"

namespace fovea::robustness {
namespace {

/// Points along each side of a map. It costs about as much as one more search.
constexpr int map_side = 7;

struct Candidate {
    Severity severity;
    PicturedCase pictured;
    Finding finding;
    std::uint64_t pattern_seed;
};

/// For each sweep, its `count` most alarming images, each in its most alarming case.
std::vector<std::vector<Candidate>> choose(Run run, const Plan& plan, const pipeline::Decision& decision,
                                           std::size_t count, std::uint64_t seed) {
    std::vector<std::vector<Candidate>> chosen(plan.sweeps.size());
    run.each("image/", [&](const Value& record) {
        if (record.has("skipped")) return;
        const auto eye = record.as<SearchedImage>();
        std::map<std::size_t, Candidate> worst;
        for (std::size_t i = 0; i < eye.findings.size() && eye.margin > 0; ++i) {
            const Candidate candidate{severity_of(eye, i, plan.cases[i], decision),
                                      {record["index"].as<std::size_t>(), i},
                                      eye.findings[i],
                                      pipeline::pattern_seed_in(record, seed)};
            Candidate& held = worst.try_emplace(plan.cases[i].sweep, candidate).first->second;
            if (candidate.severity < held.severity) held = candidate;
        }
        for (const auto& [sweep, candidate] : worst) {
            std::vector<Candidate>& ranked = chosen[sweep];
            ranked.insert(std::ranges::upper_bound(ranked, candidate.severity, {}, &Candidate::severity), candidate);
            if (ranked.size() > count) ranked.pop_back();
        }
    });
    return chosen;
}

Value descriptions_of(const Plan& plan) {
    Value descriptions = Value::list();
    for (std::size_t i = 0; i < plan.cases.size(); ++i) {
        const Perturbation& perturbation = plan.perturbation_of(i);
        descriptions.push(Description{perturbation.words(), perturbation.at_camera(), perturbation.smooth()});
    }
    return descriptions;
}

/// Asks the model about one image at points of one's choosing.
class MarginSampler {
public:
    MarginSampler(Host host, const Options& options, pipeline::Setup& setup, pipeline::BatchRunner& runner)
        : host_(host), options_(&options), setup_(&setup), runner_(&runner) {}

    /// The mask of the worst case, over that of the clean picture.
    Picture masks(const Perturbation& perturbation, const pipeline::Loaded& image, const Candidate& worst) {
        run(std::array{pipeline::BatchRunner::Query{&image}});
        const imaging::Mask clean = setup_->decision.mask(runner_->outputs(0));
        run(std::array{pipeline::BatchRunner::Query{&image, &perturbation, worst.finding.theta, worst.pattern_seed}});
        return imaging::overlay(setup_->predictor.image(0), runner_->moved(0, clean),
                                setup_->decision.mask(runner_->outputs(0)));
    }

    std::optional<MarginMap> map(const Perturbation& perturbation, const pipeline::Loaded& image,
                                 const Candidate& worst) {
        const Box& box = perturbation.box();
        if (dimensions(box) < 2) return std::nullopt;
        const Theta& centre = worst.finding.theta;
        run(std::array{pipeline::BatchRunner::Query{&image}});
        const pipeline::Reference reference = reference_of(*setup_, image, runner_->outputs(0), pipeline::Truth::known);
        const auto margins_at = [&](const std::vector<Theta>& points) {
            return margins(perturbation, image, worst, reference, points);
        };

        std::vector<std::size_t> free;
        std::vector<Theta> probes;
        for (std::size_t i = 0; i < box.size(); ++i) {
            if (box[i].fixed()) continue;
            free.push_back(i);
            // The worst case mostly lies at one end of a side, so the far end shows what the parameter does.
            probes.emplace_back(centre)[i] = centre[i] < box[i].centre() ? box[i].high : box[i].low;
            probes.emplace_back(centre)[i] = box[i].centre();
        }
        if (free.size() > 2) {
            const std::vector<double> probed = margins_at(probes);
            std::vector<double> swing(box.size());
            for (std::size_t i = 0; i < probed.size(); ++i)
                swing[free[i / 2]] = std::max(swing[free[i / 2]], std::abs(probed[i] - worst.finding.margin));
            std::ranges::stable_sort(free, std::greater(), [&](std::size_t i) { return swing[i]; });
        }

        MarginMap map{free[0], free[1]};
        std::vector<Theta> grid;
        for (int row = 0; row < map_side; ++row) {
            for (int column = 0; column < map_side; ++column) {
                Theta& theta = grid.emplace_back(centre);
                theta[map.x] = std::lerp(box[map.x].low, box[map.x].high, column / (map_side - 1.0));
                theta[map.y] = std::lerp(box[map.y].low, box[map.y].high, row / (map_side - 1.0));
            }
        }
        const std::vector<double> values = margins_at(grid);
        for (auto row = values.begin(); row != values.end(); row += map_side)
            map.rows.emplace_back(row, row + map_side);
        return map;
    }

    Value cost() const { return Value::table({{"forward_passes", passes_}, {"model_seconds", seconds_}}); }

private:
    void run(std::span<const pipeline::BatchRunner::Query> batch) {
        host_.throw_if_cancelled();
        runner_->run(batch);
        passes_ += batch.size();
        seconds_ += setup_->predictor.seconds_per_image() * static_cast<double>(batch.size());
    }

    std::vector<double> margins(const Perturbation& perturbation, const pipeline::Loaded& image, const Candidate& worst,
                                const pipeline::Reference& reference, std::span<const Theta> points) {
        std::vector<double> margins;
        while (!points.empty()) {
            const std::size_t count = std::min<std::size_t>(points.size(), options_->batch_size);
            std::vector<pipeline::BatchRunner::Query> batch;
            for (const Theta& theta : points.first(count))
                batch.push_back({&image, &perturbation, theta, worst.pattern_seed});
            run(batch);
            for (std::size_t i = 0; i < count; ++i) margins.push_back(runner_->judge(i, reference).margin);
            points = points.subspan(count);
        }
        return margins;
    }

    Host host_;
    const Options* options_;
    pipeline::Setup* setup_;
    pipeline::BatchRunner* runner_;
    std::size_t passes_ = 0;
    double seconds_ = 0;
};

} // namespace

void record_gallery(Host host, Run run, const Options& options, pipeline::Setup& setup, const Plan& plan) {
    const std::string key = gallery_prefix + std::to_string(run.get()->shard);
    if (!run.find(key).is_null()) return;
    std::vector<Candidate> candidates;
    std::vector<bool> mapped;
    for (const std::vector<Candidate>& ranked : choose(run, plan, setup.decision, options.pictures, options.seed)) {
        candidates.insert(candidates.end(), ranked.begin(), ranked.end());
        for (int rank = 0; rank < std::ssize(ranked); ++rank) mapped.push_back(rank < options.maps);
    }

    pipeline::BatchRunner runner(setup, plan.at_camera());
    host.parallel_for(candidates.size(), [&](std::size_t i) {
        host.throw_if_cancelled();
        PicturedCase& pictured = candidates[i].pictured;
        const pipeline::Loaded image = pipeline::load(setup.data, pictured.image, runner.fits());
        if (!image.skipped.empty()) throw InputError(image.skipped);
        Picture perturbed(image.picture.extent());
        pipeline::render(image, runner.fits(), plan.perturbation_of(pictured.case_index), candidates[i].finding.theta,
                         candidates[i].pattern_seed, perturbed);
        pictured.before = fmt::format("pictures/{}-{}-before.jpg", pictured.image, pictured.case_index);
        pictured.after = fmt::format("pictures/{}-{}-after.jpg", pictured.image, pictured.case_index);
        run.write(pictured.before, pipeline::preview(image.picture));
        run.write(pictured.after, pipeline::preview(perturbed));
    });

    MarginSampler sampler(host, options, setup, runner);
    Value pictured_cases = Value::list();
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        PicturedCase& pictured = candidates[i].pictured;
        if (mapped[i] || setup.decision.segments()) {
            const Perturbation& perturbation = plan.perturbation_of(pictured.case_index);
            const pipeline::Loaded image = pipeline::load(setup.data, pictured.image, runner.fits());
            if (mapped[i]) pictured.map = sampler.map(perturbation, image, candidates[i]);
            if (setup.decision.segments()) {
                pictured.masks = fmt::format("pictures/{}-{}-masks.jpg", pictured.image, pictured.case_index);
                run.write(*pictured.masks, pipeline::preview(sampler.masks(perturbation, image, candidates[i])));
            }
        }
        pictured_cases.push(pictured);
    }
    run.append(key, sampler.cost().set("exhibits", pictured_cases).set("descriptions", descriptions_of(plan)));
}

} // namespace fovea::robustness
