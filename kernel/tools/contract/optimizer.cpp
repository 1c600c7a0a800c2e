#include "kernel/tools/contract/kinds.hpp"

#include <fovea/optimizer.hpp>

#include <algorithm>

namespace fovea::kernel::contract {
namespace {

struct TestFunction {
    std::uint32_t dimensions;
    double depth;   ///< of a bowl whose floor is at 1
    double ripples; ///< their height
    double target;

    double operator()(std::span<const double> point) const {
        double value = 1;
        for (const double x : point) value += depth * (x - 0.3) * (x - 0.3) + ripples * std::sin(40 * x);
        return value;
    }
};

/// The flat one has only ties. The one with a target may be given up at once.
constexpr std::array<TestFunction, 5> landscapes{
    {{1, 1, 0.2, undefined}, {2, 1, 0, undefined}, {3, 0, 0, undefined}, {5, 10, 2, undefined}, {2, 1, 0.1, 0}}};

/// One search of a landscape, and all that the plugin said in it.
class Walk {
public:
    Walk(const TestedPlugin& subject, const TestFunction& landscape)
        : functions_(subject.find<fovea_optimizer>(FOVEA_OPTIMIZER_ID)), landscape_(&landscape),
          left_(std::min<std::int64_t>(subject.options()["max_queries"].as<std::int64_t>(), 200)) {
        const fovea_problem problem{sizeof(fovea_problem), landscape.dimensions, 7, left_, landscape.target};
        void* search = nullptr;
        ask("begin", functions_->begin, subject.self(), &problem, &search);
        search_ = std::shared_ptr<void>(search, functions_->end);
    }

    /// Asks for a round and answers it. False once the search is over.
    bool advance() {
        const double* asked = nullptr;
        std::size_t count = 0;
        ask("ask", functions_->ask, search_.get(), &asked, &count);
        const std::span round(asked, count * landscape_->dimensions);
        points.insert(points.end(), round.begin(), round.end());
        left_ -= static_cast<std::int64_t>(count);
        if (count == 0 || left_ < 0) return false;

        Values values(count);
        for (std::size_t i = 0; i < count; ++i)
            values[i] = (*landscape_)(round.subspan(i * landscape_->dimensions, landscape_->dimensions));
        ask("tell", functions_->tell, search_.get(), values.data(), count);
        bests.push_back(std::min(std::ranges::min(values), bests.empty() ? values[0] : bests.back()));
        bounds.push_back(bound());
        return left_ > 0 && !(bounds.back() > landscape_->target);
    }

    Walk& finish() {
        while (advance()) {
        }
        return *this;
    }

    double bound() const {
        constexpr double unwritten = 0x1.234p567;
        double bound = unwritten;
        ask("bound", functions_->bound, search_.get(), &bound);
        expect(bound != unwritten, "`bound` writes nothing; without a bound it must write NaN");
        return bound;
    }

    std::vector<Region> cells() const {
        if (functions_->cells == nullptr) return {};
        return ask("cells", functions_->cells, search_.get()).as<std::vector<Region>>();
    }

    Values points;
    Values bests;  ///< after each round
    Values bounds; ///< likewise

private:
    const fovea_optimizer* functions_;
    const TestFunction* landscape_;
    std::int64_t left_;
    std::shared_ptr<void> search_;
};

void expect_cells(const std::vector<Walk>& walks) {
    bool any = false;
    for (std::size_t i = 0; i < walks.size(); ++i)
        for (const Region& cell : walks[i].cells()) {
            any = true;
            expect(cell.low.size() == landscapes[i].dimensions && cell.high.size() == cell.low.size() &&
                       std::ranges::equal(cell.low, cell.high, std::less_equal()),
                   "a cell has no `low` and `high` for each axis");
            for (const Values& corner : {cell.low, cell.high}) expect_within_unit(corner, "as the side of a cell");
        }
    if (!any) throw Skip("it gives none");
}

} // namespace

void check_optimizer(const Checks& checks, TestHost& test_host) {
    std::optional<TestedPlugin> subject;
    std::vector<Walk> walks;
    checks.need("cube", "it asks for points, all inside the unit cube, in 1 to 5 dimensions", [&] {
        subject = test_host.subject();
        for (const TestFunction& landscape : landscapes) {
            const Values& points = walks.emplace_back(*subject, landscape).finish().points;
            expect(!points.empty(), "it asks for no point in {} dimensions", landscape.dimensions);
            for (const double x : points) expect(x >= 0 && x <= 1, "it asks for a point with the coordinate {}", x);
        }
    });
    checks.check("bound", "the bound is NaN at first, and never above the least value told", [&] {
        const double blind = Walk(*subject, landscapes[1]).bound();
        expect(!std::isfinite(blind), "it gives the bound {:.6g} before it is told any value", blind);
        for (const Walk& walk : walks)
            for (std::size_t i = 0; i < walk.bounds.size(); ++i)
                expect(!(walk.bounds[i] > walk.bests[i]), "it gives the bound {:.9g} after the value {:.9g}",
                       walk.bounds[i], walk.bests[i]);
    });
    checks.check("determinism", "a search is the same again, also among others that take turns or end early", [&] {
        std::vector<Walk> again;
        again.reserve(landscapes.size());
        for (const TestFunction& landscape : landscapes) again.emplace_back(*subject, landscape);
        for (std::vector<int> going(again.size(), 1); std::ranges::count(going, 1) > 0;) {
            Walk(*subject, landscapes[1]).advance();
            for (std::size_t i = 0; i < again.size(); ++i) going[i] = going[i] == 1 && again[i].advance() ? 1 : 0;
        }
        for (std::size_t i = 0; i < again.size(); ++i) {
            expect_same(walks[i].points, again[i].points, "the points of two like searches differ");
            expect_same(walks[i].bounds, again[i].bounds, "the bounds of two like searches differ");
        }
    });
    checks.check("threads", "different threads may work on different searches", [&] {
        expect_thread_safe(2, [&](std::size_t i) { return Walk(*subject, landscapes[i]).finish().points; });
    });
    checks.check("cells", "its cells lie inside the cube", [&] { expect_cells(walks); });
}

} // namespace fovea::kernel::contract
