#include "kernel/core/io/json.hpp"
#include "kernel/tools/contract/kinds.hpp"

#include <fovea/abi/calibrator.h>
#include <fovea/random.hpp>

#include <algorithm>

namespace fovea::kernel::contract {
namespace {

/// The first two are the centres of the classes. The last lie far from every score that is fitted.
constexpr std::array probes{2.0, 4.0, 0.5, 1.5, 2.5, 3.0, 3.5, 5.5, 0.0, -1.0, 50.0, -1e6, 1e6};

Values scores_around(double centre, std::size_t count) {
    Random random(count);
    Values scores(count);
    for (double& score : scores) score = std::abs(centre + 0.8 * random.normal());
    return scores;
}

/// Room for one number a score, and as many again that must stay as they are.
class Answers {
public:
    explicit Answers(std::size_t count) : values_(2 * count, unwritten) {}

    double* data() { return values_.data(); }

    Values written(const char* function, std::span<const double> scores) const {
        expect(part(values_, 1, 2) == Values(scores.size(), unwritten), "`{}` writes past the end", function);
        for (std::size_t i = 0; i < scores.size(); ++i)
            expect(values_[i] != unwritten && !std::isnan(values_[i]), "`{}` writes {} for the score {}", function,
                   values_[i] == unwritten ? "nothing" : "NaN", scores[i]);
        return part(values_, 0, 2);
    }

private:
    static constexpr double unwritten = 0x1.234p567;
    Values values_;
};

struct Fitter {
    Value fit(const Values& healthy = scores_around(2, 60), const Values& diseased = scores_around(4, 40)) const {
        const Value fit = ask("fit", functions->fit, subject.self(), healthy.data(), healthy.size(), diseased.data(),
                              diseased.size());
        expect(fit.is_table(), "`fit` replies no table");
        Value stored = parse_json(write_json(fit), "the fit");
        expect(stored == fit, "the fit does not survive JSON, which has no NaN or infinity: {:.200}", write_json(fit));
        return stored;
    }

    Values log_odds(const Value& fit, std::span<const double> scores = probes) const {
        Answers odds(scores.size());
        ask("log_odds", functions->log_odds, subject.self(), detail::Borrowed(fit).get(), scores.data(), scores.size(),
            odds.data());
        return odds.written("log_odds", scores);
    }

    void expect_densities(const Value& fit) const {
        if (functions->densities == nullptr) throw Skip("it offers none");
        std::array both{Answers(probes.size()), Answers(probes.size())};
        ask("densities", functions->densities, subject.self(), detail::Borrowed(fit).get(), probes.data(),
            probes.size(), both[0].data(), both[1].data());
        for (const Answers& each : both)
            for (const double density : each.written("densities", probes))
                expect(density >= 0, "it gives the density {:.6g}", density);
    }

    TestedPlugin subject;
    const fovea_calibrator* functions = subject.find<fovea_calibrator>(FOVEA_CALIBRATOR_ID);
};

} // namespace

void check_calibrator(const Checks& checks, TestHost& test_host) {
    std::optional<Fitter> plugin;
    Value fit;
    checks.need("fit", "the fit is a table that survives JSON", [&] {
        plugin = Fitter{test_host.subject()};
        fit = plugin->fit();
    });
    Values odds;
    checks.need("range", "every score gets a probability in 0..1, however far out",
                [&] { odds = plugin->log_odds(fit); });
    checks.check("direction", "disease is likelier among the diseased scores than among the healthy", [&] {
        expect(odds[0] < odds[1], "the log odds are {:.4g} among the healthy and {:.4g} among the diseased", odds[0],
               odds[1]);
    });
    checks.check("batch", "a score's probability does not depend on the other scores", [&] {
        for (std::size_t i = 0; i < probes.size(); ++i)
            expect_same({odds[i]}, plugin->log_odds(fit, {&probes[i], 1}), "a score alone and with others differ",
                        1e-9);
    });
    checks.check("determinism", "the same scores give the same fit, and the fit is all that it keeps", [&] {
        expect(plugin->fit() == fit, "two like fits differ");
        const Fitter other{test_host.subject()};
        other.fit(scores_around(10, 30), scores_around(12, 20));
        expect_same(odds, other.log_odds(fit), "one fit gives other odds after another fit");
    });
    checks.check("threads", "many threads may call it at once", [&] {
        expect_thread_safe(2, [&](std::size_t i) { return plugin->log_odds(plugin->fit(scores_around(2, 30 + i))); });
    });
    checks.check("extremes", "few, tied, negative and wholly separate scores are fitted or refused", [&] {
        const std::vector<std::pair<Values, Values>> samples{
            {{1, 2}, {3, 4}}, {{1, 1, 1}, {1, 1, 1}}, {{0, 0, 0}, {1, 1, 1}}, {{-9, -7, -4, -6}, {-5, -2, -1, -3}}};
        for (const auto& sample : samples) {
            Value fitted;
            if (accepted([&] { fitted = plugin->fit(sample.first, sample.second); })) plugin->log_odds(fitted);
        }
    });
    checks.check("densities", "no density is negative or NaN", [&] { plugin->expect_densities(fit); });
    checks.check("errors", "it reports a fit that was damaged in its file", [&] {
        Value damaged = fit;
        for (const std::string& key : fit.keys()) damaged.set(key, fit[key].is_text() ? Value(0) : Value("damaged"));
        if (std::ranges::all_of(fit.keys(), [](const std::string& key) { return key == "about"; }))
            throw Skip("its fit holds nothing");
        expect_failure([&] { plugin->log_odds(damaged); }, "it answers from a fit whose numbers have become text");
    });
}

} // namespace fovea::kernel::contract
