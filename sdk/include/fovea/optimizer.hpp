// An optimizer plugin has, besides what plugin.hpp asks for, `MySearch begin(const fovea::Problem&) const`.
// The search that it returns has:
//
//   std::vector<double> ask();                  the next round's points, one after another; none when finished
//   void tell(std::span<const double> values);
//   double bound() const;                       optional; fovea::undefined until it can be trusted
//   std::vector<fovea::Region> cells() const;   optional; for pictures of the search
//
// A plugin that bears errors in the values (see `fovea_tolerant`) has `static constexpr bool tolerant = true`.
#pragma once

#include <fovea/abi/optimizer.h>
#include <fovea/plugin.hpp>

#include <cmath>
#include <span>

namespace fovea {

/// See `fovea_problem`.
struct Problem {
    std::size_t dimensions = 1;
    std::uint64_t seed = 0;
    std::int64_t max_queries = 3000;
    double target = undefined;
};

/// A box within the unit cube.
struct Region {
    std::vector<double> low;
    std::vector<double> high;

    FOVEA_RECORD(Region, low, high)
};

/// One search, as its user sees it. It must not outlive its Optimizer.
class Search {
public:
    Search(const fovea_plugin* plugin, const fovea_optimizer* functions, void* search, const Problem& problem)
        : plugin_(plugin), functions_(functions), search_(search, functions->end), dimensions_(problem.dimensions),
          left_(static_cast<std::size_t>(problem.max_queries)) {}

    /// The next round, cut to what is left of the budget. Empty when the search is over.
    std::vector<std::vector<double>> ask() {
        std::vector<std::vector<double>> round;
        if (left_ == 0) return round;
        const double* points = nullptr;
        detail::call(plugin_, functions_->ask, search_.get(), &points, &asked_);
        for (const double coordinate : std::span(points, asked_ * dimensions_))
            if (std::isnan(coordinate) || coordinate < 0 || coordinate > 1)
                throw Error(std::string("optimizer \"") + plugin_->name + "\" asked for a point outside the cube");
        for (; left_ > 0 && round.size() < asked_; --left_, points += dimensions_)
            round.emplace_back(points, points + dimensions_);
        return round;
    }

    /// Takes the values of the points that `ask` gave. The plugin never hears of a round that was cut.
    void tell(std::span<const double> values) {
        for (const double value : values) best_ = std::fmin(best_, value);
        if (values.size() == asked_) detail::call(plugin_, functions_->tell, search_.get(), values.data(), asked_);
    }

    /// The estimated lower bound, never above a value told; `undefined` while there is none.
    double bound() const {
        double bound = undefined;
        detail::call(plugin_, functions_->bound, search_.get(), &bound);
        return std::isfinite(bound) && std::isfinite(best_) ? std::fmin(bound, best_) : undefined;
    }

    std::vector<Region> cells() const {
        if (functions_->cells == nullptr) return {};
        return detail::call(plugin_, functions_->cells, search_.get()).as<std::vector<Region>>();
    }

private:
    const fovea_plugin* plugin_;
    const fovea_optimizer* functions_;
    std::unique_ptr<void, void (*)(void*)> search_;
    std::size_t dimensions_;
    std::size_t left_;
    std::size_t asked_ = 0;
    double best_ = undefined;
};

/// An optimizer, as its user sees it.
class Optimizer : public Instance {
public:
    Optimizer(Host host, const Value& table)
        : Instance(host, "optimizer", table), functions_(need<fovea_optimizer>(FOVEA_OPTIMIZER_ID, "optimizer")) {}

    std::int64_t max_queries() const { return options()["max_queries"].as<std::int64_t>(); }
    bool tolerant() const { return find<fovea_tolerant>(FOVEA_TOLERANT_ID) != nullptr; }

    /// Without a `target`, the search is after the minimum.
    Search begin(std::size_t dimensions, std::uint64_t seed, double target = undefined) const {
        const fovea_problem problem{sizeof(fovea_problem), static_cast<std::uint32_t>(dimensions), seed, max_queries(),
                                    target};
        void* search = nullptr;
        call(functions_->begin, &problem, &search);
        return {plugin(), functions_, search, {dimensions, seed, problem.max_queries, target}};
    }

private:
    const fovea_optimizer* functions_;
};

namespace detail {

template <class Plugin> struct OptimizerExport {
    struct State {
        decltype(std::declval<const Plugin&>().begin(Problem{})) search;
        std::size_t dimensions;
        std::vector<double> round;
    };

    static fovea_status begin(void* self, const fovea_problem* given, void** search, const fovea_reply* reply) {
        return guard(reply, [&] {
            const Problem problem{given->dimensions, given->seed, given->max_queries, given->target};
            *search = new State{self_as<const Plugin>(self).begin(problem), problem.dimensions, {}};
        });
    }

    static fovea_status ask(void* search, const double** points, std::size_t* count, const fovea_reply* reply) {
        return guard(reply, [&] {
            auto& state = self_as<State>(search);
            state.round = state.search.ask();
            if (state.round.size() % state.dimensions != 0) throw Error("it asked for part of a point");
            *points = state.round.data();
            *count = state.round.size() / state.dimensions;
        });
    }

    static fovea_status tell(void* search, const double* values, std::size_t count, const fovea_reply* reply) {
        return guard(reply, [&] { self_as<State>(search).search.tell(std::span(values, count)); });
    }

    static fovea_status bound(void* search, double* bound, const fovea_reply* reply) {
        return guard(reply, [&] {
            const auto& state = self_as<State>(search);
            if constexpr (requires { state.search.bound(); }) *bound = state.search.bound();
            else *bound = undefined;
        });
    }

    static fovea_status cells(void* search, const fovea_reply* reply) {
        return guard(reply, [&] {
            [[maybe_unused]] const auto& state = self_as<State>(search);
            if constexpr (requires { state.search.cells(); }) send(reply, state.search.cells());
        });
    }

    static void end(void* search) { delete static_cast<State*>(search); }

    static const void* functions(void* /*self*/, const char* id) {
        if constexpr (requires { requires Plugin::tolerant; }) {
            static constexpr fovea_tolerant table{sizeof(fovea_tolerant)};
            if (std::string_view(id) == FOVEA_TOLERANT_ID) return &table;
        }
        static constexpr fovea_optimizer table{sizeof(fovea_optimizer), begin, ask, tell, bound, cells, end};
        return std::string_view(id) == FOVEA_OPTIMIZER_ID ? &table : nullptr;
    }
};

} // namespace detail
} // namespace fovea

#define FOVEA_OPTIMIZER(Class, name)                                                                                   \
    FOVEA_PLUGIN(Class, ::fovea::detail::OptimizerExport<Class>::functions, "optimizer", name)
