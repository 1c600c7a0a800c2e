#include "torch/learning/solver.hpp"

#include "torch/networks/network_model.hpp"

#undef CHECK // LibTorch has its own
#include <doctest/doctest.h>

using namespace fovea;

TEST_CASE("five steps of each solver, over two accumulated batches, are PyTorch's") {
    // torch.optim in PyTorch 2.10, with the same settings, on (sum(sin(w)) + sum(w^2)) / 2.
    const std::map<std::string, std::vector<double>> expected{{"adamw", {0.437742, -1.351604, -0.173704}},
                                                              {"adam", {0.513665, -1.515863, -0.159753}},
                                                              {"sgd", {0.037162, -0.597086, -0.216022}}};
    for (const auto& [name, values] : expected) {
        std::array weights{1.0F, -2.0F, 0.3F};
        const at::Tensor w = networks::borrow(weights.data(), {3});
        learning::Solver solver({{"w", w}}, {.solver = name, .betas = {0.5, 0.9}, .weight_decay = 0.2});
        for (int step = 0; step < 5; ++step) {
            solver.accumulate(w.sin().sum());
            solver.accumulate(w.square().sum());
            solver.update(0.1);
        }
        for (std::size_t i = 0; i < weights.size(); ++i) CHECK(weights.at(i) == doctest::Approx(values[i]));
    }
}
