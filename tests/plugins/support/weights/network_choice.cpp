#include "weights/network_choice.hpp"

#include "tests/harness/harness.hpp"
#include "weights/state_dict.hpp"

using namespace fovea::weights;
using namespace harness;
using Names = std::vector<std::string>;

namespace {

WantedNetwork wanted(const std::string& key = {}) {
    return {key, [](const std::string& name) { return name == "stem.weight"; }};
}

/// Each name is that of a vector of one number.
ChosenNetwork choose(const std::map<std::string, Names>& dicts, const std::string& key = {}) {
    std::vector<SavedDict> saved;
    for (const auto& [path, names] : dicts) {
        saved.push_back({path, {}});
        for (const std::string& name : names)
            saved.back().tensors.emplace(name, StoredTensor(*element_type("U8"), "1", {1}));
    }
    return choose_network(saved, wanted(key));
}

Names names_of(const ChosenNetwork& network) {
    Names names;
    for (const auto& entry : network.tensors) names.push_back(entry.first);
    return names;
}

} // namespace

TEST_CASE("a network is found under any attribute's name, with a head beside it") {
    const ChosenNetwork network =
        choose({{"state_dict.", {"eye.encoder._orig_mod.stem.weight", "eye.head.weight", "eye.head.bias"}}});
    CHECK(names_of(network) == Names{"head.bias", "head.weight", "stem.weight"});
    CHECK(network.others.empty());
}

TEST_CASE("what belongs to the loss is passed over, and whatever else lies beside the network is kept") {
    const std::map<std::string, Names> file{{"state_dict.",
                                             {"net.stem.weight", "criterion.weight", "loss_fn.alpha", "ce.weight",
                                              "bce.pos_weight", "class_weights", "n_averaged", "temperature"}}};
    CHECK(names_of(choose(file)) == Names{"stem.weight", "temperature"});
    CHECK(choose(file).own_key == "state_dict.net");
    CHECK(names_of(choose(file, "state_dict.net")) == Names{"stem.weight"});
}

TEST_CASE("of several networks the usual one is taken, and a key picks another") {
    const std::map<std::string, Names> file{
        {"state_dict.", {"model.stem.weight", "model.a", "ema.module.stem.weight", "ema.module.b", "ema.n_averaged"}},
        {"best.", {"stem.weight", "c"}},
        {"scaler.", {"scale"}}};
    const ChosenNetwork usual = choose(file);
    CHECK(names_of(usual) == Names{"a", "stem.weight"});
    CHECK(usual.key == "state_dict.model");
    CHECK(usual.others == Names{"best", "state_dict.ema"});
    CHECK(names_of(choose(file, "state_dict.ema")) == Names{"b", "stem.weight"});
    CHECK(names_of(choose(file, "best")) == Names{"c", "stem.weight"});
    CHECK(refusal([&] { choose(file, "ema"); }) == contains("can be: best, state_dict.ema, state_dict.model"));
}

TEST_CASE("of two networks without a usual name, one must be named") {
    const std::map<std::string, Names> file{{"", {"left.stem.weight", "right.stem.weight"}}};
    CHECK(refusal([&] { choose(file); }) == contains("left, right\nname the one to test in model.state_dict"));
    CHECK(choose(file, "right").key == "right");
}

TEST_CASE("each model of a checkpoint has its own tensors and hash, and the script's arguments are read") {
    const path file = source_path("tests/plugins/support/weights/saved/averaged.pth");
    const StateDict usual(file);
    const StateDict averaged(file, {"state_dict_ema"});
    std::array<float, 2> bias{};
    usual.copy_to("fc.bias", bias);
    CHECK(bias == std::array{0.25F, -96.0F});
    averaged.copy_to("fc.bias", bias);
    CHECK(bias == std::array{0.5F, -192.0F});
    CHECK(usual.hash() != averaged.hash());
    CHECK(usual.hash() == StateDict(file, {"state_dict"}).hash());
    CHECK(usual.arguments() == toml(R"({model = "RETFound_mae", input_size = 256, nb_classes = 2})"));
}
