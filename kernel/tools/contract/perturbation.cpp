#include "kernel/tools/contract/kinds.hpp"

#include <fovea/perturbation.hpp>
#include <fovea/random.hpp>

#include <fmt/format.h>

#include <set>

namespace fovea::kernel::contract {
namespace {

class Perturbing {
public:
    explicit Perturbing(TestedPlugin subject)
        : subject_(std::move(subject)), functions_(subject_.find<fovea_perturbation>(FOVEA_PERTURBATION_ID)) {
        const Value description = ask("describe", functions_->describe, subject_.self());
        expect(description["box"].is_list(), "`describe` replies no list `box`");
        box = description["box"].as<Box>();
        nested = description["nested"].value_or(false);
        smooth = description["smooth"].value_or(true);
    }

    Values apply(Extent extent, const Values& image, const Values& theta, std::uint64_t seed = 1) const {
        Buffer in("in", {3, extent.height, extent.width}, image);
        Buffer out("out", {3, extent.height, extent.width});
        // A filter has no parameters, but a pointer argument is never null.
        const double* values = theta.empty() ? &undefined : theta.data();
        ask("apply", functions_->apply, subject_.self(), in.tensor(), values, theta.size(), seed, out.tensor());
        in.expect_unchanged();
        return out.written();
    }

    /// The centre, the lowest and highest corners, other corners, points inside, and the ends of each `whole`.
    std::vector<Values> points() const {
        Random random(0);
        std::vector<Values> points(12);
        for (const Parameter& side : box) {
            const Range whole = side.whole.value_or(Range{side.low, side.high});
            Values values{side.centre(), side.low, side.high};
            while (values.size() < 7) values.push_back(random.below(2) == 0 ? side.low : side.high);
            while (values.size() < 10) values.push_back(random.uniform(side.low, side.high));
            values.insert(values.end(), {whole.low, whole.high});
            for (std::size_t i = 0; i < points.size(); ++i) points[i].push_back(values[i]);
        }
        return points;
    }

    std::string where(Extent extent, const Values& theta) const {
        std::string text = fmt::format("on {} x {} pixels", extent.height, extent.width);
        for (std::size_t i = 0; i < box.size(); ++i) text += fmt::format(", {} = {:.6g}", box[i].name, theta[i]);
        return text;
    }

    Box box;
    bool nested = false;
    bool smooth = true;

private:
    TestedPlugin subject_;
    const fovea_perturbation* functions_;
};

void expect_valid_box(const Box& box) {
    std::set<std::string> names;
    for (const Parameter& side : box) {
        expect(!side.name.empty() && names.insert(side.name).second, "the name \"{}\" is empty or taken", side.name);
        expect(std::isfinite(side.high - side.low) && side.low <= side.high, "\"{}\" runs from {} to {}", side.name,
               side.low, side.high);
        expect(!side.whole || (side.whole->low <= side.low && side.high <= side.whole->high),
               "the `whole` of \"{}\" does not hold its range", side.name);
    }
}

/// Returns the first size that the plugin takes. It may refuse some, as an exported network does.
Extent expect_whole_images(const Perturbing& plugin) {
    std::optional<Extent> taken;
    const std::array<Extent, 4> sizes{{{48, 64}, {37, 23}, {8, 8}, {224, 224}}};
    for (const Extent extent : sizes) {
        const Values image = pictures(extent);
        for (const Values& theta : plugin.points()) {
            try {
                plugin.apply(extent, image, theta);
            } catch (const ContractViolation& fault) {
                throw ContractViolation(fmt::format("{}, {}", fault.what(), plugin.where(extent, theta)));
            } catch (const InputError&) {
                if (!taken && extent == sizes.back()) throw;
                break;
            }
            if (!taken) taken = extent;
        }
    }
    return *taken;
}

/// Halves each side again and again, towards the greater change. What is left of it then is a jump.
void expect_no_jump(const Perturbing& plugin, Extent extent) {
    const auto change = [](const Values& first, const Values& second) {
        double sum = 0;
        for (std::size_t i = 0; i < first.size(); ++i) sum += std::abs(first[i] - second[i]);
        return sum / static_cast<double>(first.size());
    };
    const Values image = pictures(extent);
    for (std::size_t axis = 0; axis < plugin.box.size(); ++axis) {
        Values theta = plugin.points()[8];
        const auto image_at = [&](double value) {
            theta[axis] = value;
            return plugin.apply(extent, image, theta);
        };
        std::array ends{plugin.box[axis].low, plugin.box[axis].high};
        std::array images{image_at(ends[0]), image_at(ends[1])};
        for (int step = 0; step < 24; ++step) {
            Values middle = image_at((ends[0] + ends[1]) / 2);
            const std::size_t dropped = change(images[0], middle) > change(middle, images[1]) ? 1 : 0;
            ends[dropped] = theta[axis];
            images[dropped] = std::move(middle);
        }
        expect(change(images[0], images[1]) < 1e-3, "the image jumps at {} = {:.6g}; say that it is not `smooth`",
               plugin.box[axis].name, ends[0]);
    }
}

void expect_nested(const Perturbing& strong, const TestHost& test_host, Extent extent) {
    const Value& strength = test_host.options()["strength"];
    std::optional<Perturbing> weak;
    if (!strength.is_number() || !accepted([&] {
            weak.emplace(test_host.subject(Value(test_host.options()).set("strength", strength.number() / 2)));
        }))
        throw Skip("it has no `strength` that can be halved");
    expect(weak->box.size() == strong.box.size(), "half the strength gives other parameters");
    for (std::size_t i = 0; i < strong.box.size(); ++i)
        expect(strong.box[i].low <= weak->box[i].low && weak->box[i].high <= strong.box[i].high,
               "half the strength takes \"{}\" outside the box", strong.box[i].name);
    const Values image = pictures(extent);
    for (const Values& theta : weak->points())
        expect_same(strong.apply(extent, image, theta), weak->apply(extent, image, theta),
                    "one point gives two images at two strengths", rounding);
}

} // namespace

void check_perturbation(const Checks& checks, TestHost& test_host) {
    std::optional<Perturbing> plugin;
    checks.need("box", "each parameter has its own name and a finite range",
                [&] { expect_valid_box(plugin.emplace(test_host.subject()).box); });
    Extent extent;
    checks.need("output", "`apply` writes the whole image and nothing else, at several sizes",
                [&] { extent = expect_whole_images(*plugin); });

    const std::vector<Values> points = plugin->points();
    const std::array images{pictures(extent), pictures(extent, 1, 1), Values(3 * extent.area(), 0),
                            Values(3 * extent.area(), 1)};
    checks.check("range", "every value is in 0..1, also for a black and a white image", [&] {
        for (const Values& image : images)
            for (const Values& theta : points)
                expect_within_unit(plugin->apply(extent, image, theta), plugin->where(extent, theta));
    });
    const auto result = [&](const Perturbing& each, std::size_t i) {
        return each.apply(extent, images[i % 2], points[i], i);
    };
    checks.check("determinism", "the image depends on the arguments alone", [&] {
        const Perturbing other(test_host.subject());
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Values first = result(*plugin, i);
            expect_same(first, result(*plugin, i), "two like calls differ");
            expect_same(first, result(other, i), "a new instance and a used one differ");
        }
    });
    checks.check("threads", "many threads may call `apply` at once",
                 [&] { expect_thread_safe(points.size(), [&](std::size_t i) { return result(*plugin, i); }); });
    checks.check("smooth", "the image does not jump as a parameter moves", [&] {
        if (!plugin->smooth) throw Skip("it does not claim to be smooth");
        expect_no_jump(*plugin, extent);
    });
    checks.check("nested", "a greater strength only widens the box", [&] {
        if (!plugin->nested) throw Skip("it does not claim that its boxes nest");
        expect_nested(*plugin, test_host, extent);
    });
}

} // namespace fovea::kernel::contract
