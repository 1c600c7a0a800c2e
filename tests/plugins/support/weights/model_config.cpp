#include "weights/model_config.hpp"

#include "tests/harness/harness.hpp"

#include <cmath>

using namespace fovea;
using namespace harness;
using Numbers = std::vector<double>;
using Names = std::vector<std::string>;

namespace {

ModelInfo described(const std::string& config, const std::string& processor = "", const std::string& options = "{}",
                    int outputs = 2) {
    const Scratch scratch;
    if (!config.empty()) scratch.write("config.json", config);
    if (!processor.empty()) scratch.write("preprocessor_config.json", processor);
    return weights::ModelConfig(scratch.folder(), read_shared<ModelOptions>(toml(options)))
        .finish({.outputs = outputs});
}

/// An image processor with these keys besides its mean and std.
ModelInfo processed(const std::string& keys, const std::string& model_type = "vit") {
    return described(R"({"image_size": 518, "model_type": ")" + model_type + "\"}",
                     R"({"image_mean": [0.5, 0.5, 0.5], "image_std": [0.25, 0.25, 0.25], )" + keys + "}");
}

double resized(const ModelInfo& info) {
    return std::floor(info.size.height / info.crop);
}

const std::string complete = "{size = [8], mean = [0.0], std = [1.0]}";

} // namespace

TEST_CASE("timm's config gives classes and preprocessing") {
    const ModelInfo info =
        described(R"({"label_names": ["dr", "normal"], "pretrained_cfg": {"input_size": [3, 224, 256],
        "test_input_size": [3, 288, 288], "interpolation": "bicubic", "crop_pct": 0.95, "crop_mode": "center",
        "mean": [0.1, 0.2, 0.3], "std": [0.4, 0.5, 0.6]}})");
    CHECK(info.classes == Names{"dr", "normal"});
    CHECK(info.size == Extent{224, 256});
    CHECK(info.fit == "center-crop");
    CHECK(info.interpolation == "bicubic");
    CHECK(info.crop == 0.95);
    CHECK(info.mean == Numbers{0.1, 0.2, 0.3});
    CHECK(info.std == Numbers{0.4, 0.5, 0.6});
    CHECK(info.output.empty());
    CHECK(described(R"({"pretrained_cfg": {"crop_mode": "squash"}})", "", complete).fit == "stretch");
}

TEST_CASE("ViT's processor stretches, and its size wins over the model's") {
    const ModelInfo info = processed(R"("size": 224)");
    CHECK(info.size == Extent{224, 224});
    CHECK(info.fit == "stretch");
    CHECK(info.interpolation == "bilinear");
    CHECK(info.crop == 1);
    CHECK(processed(R"("size": {"height": 32, "width": 48})").size == Extent{32, 48});
}

TEST_CASE("ConvNeXt's processor crops only below 384 pixels") {
    const std::string keys =
        R"("feature_extractor_type": "ConvNextFeatureExtractor", "crop_pct": 0.875, "resample": 3, )";
    const ModelInfo small = processed(keys + R"("size": 224)");
    CHECK(small.fit == "center-crop");
    CHECK(small.interpolation == "bicubic");
    CHECK(resized(small) == 256);
    const ModelInfo large = processed(keys + R"("size": {"shortest_edge": 384})");
    CHECK(large.fit == "stretch");
    CHECK(resized(large) == 384);
}

TEST_CASE("PoolFormer's and LeViT's processors resize beyond their size") {
    const ModelInfo pool = processed(R"("image_processor_type": "PoolFormerImageProcessor", "crop_pct": 0.9,
        "size": {"height": 224, "width": 224}, "do_center_crop": true, "crop_size": {"height": 224, "width": 224})");
    CHECK(pool.fit == "center-crop");
    CHECK(resized(pool) == 248);
    const ModelInfo levit = processed(R"("feature_extractor_type": "LevitFeatureExtractor", "size": 224)");
    CHECK(levit.fit == "center-crop");
    CHECK(levit.size == Extent{224, 224});
    CHECK(resized(levit) == 256);
}

TEST_CASE("a processor that resizes as no fit does is refused until the user gives one") {
    for (const std::string keys :
         {R"("image_processor_type": "PerceiverImageProcessor", "size": 224)",
          R"("image_processor_type": "RetinaImageProcessor", "size": 224)",
          R"("size": {"shortest_edge": 224, "longest_edge": 300}, "do_center_crop": true, "crop_size": 224)",
          R"("size": {"shortest_edge": 256}, "do_center_crop": true, "crop_size": {"height": 200, "width": 240})",
          R"("size": 256, "do_center_crop": true, "crop_size": {"height": 200, "width": 240})",
          R"("size": 200, "do_center_crop": true, "crop_size": 224)",
          R"("do_resize": false, "do_center_crop": true, "crop_size": 224)",
          R"("size": 200, "do_pad": true, "pad_size": {"height": 224, "width": 224})"}) {
        CAPTURE(keys);
        CHECK(refusal([&] { processed(keys); }) == contains("give model.fit"));
        CHECK(described("", '{' + keys + '}', R"({fit = "fundus", size = [8], mean = [0.0], std = [1.0]})").crop == 1);
    }
}

TEST_CASE("EfficientNet's processor divides by the std twice") {
    const ModelInfo info = processed(R"("size": 8, "rescale_offset": true, "include_top": true)", "efficientnet");
    CHECK(info.mean == Numbers{1.5, 1.5, 1.5});
    CHECK(info.std == Numbers{0.0625, 0.0625, 0.0625});
}

TEST_CASE("a resize and a crop come back exactly from their ratio") {
    for (int edge = 224; edge < 300; ++edge) {
        const ModelInfo info = processed(R"("do_center_crop": true, "crop_size": {"height": 224, "width": 224},
            "size": {"shortest_edge": )" + std::to_string(edge) +
                                             "}",
                                         "dinov2");
        CHECK(info.fit == "center-crop");
        CHECK(info.size == Extent{224, 224});
        CHECK(resized(info) == edge);
    }
    const ModelInfo deit = processed(R"("do_center_crop": true, "crop_size": 224, "size": 256)", "deit");
    CHECK(deit.fit == "stretch");
    CHECK(resized(deit) == 256);
}

TEST_CASE("a processor's own scale goes into mean and std") {
    const ModelInfo info = processed(R"("size": 8, "do_rescale": false, "do_normalize": false)");
    CHECK(info.mean == Numbers{0, 0, 0});
    CHECK(info.std[2] == doctest::Approx(1.0 / 255));
}

TEST_CASE("Fovea's own keys win over a library's, and the user's over all") {
    const std::string config = R"({"size": 64, "fit": "fundus", "output": "score", "filter": {"type": "ben-graham"},
        "pretrained_cfg": {"input_size": [3, 224, 224], "mean": 0.5, "std": 0.5, "crop_pct": 0.9}})";
    const ModelInfo info = described(config, "", R"({fit = "stretch", std = [0.25]})");
    CHECK(info.size == Extent{64, 64});
    CHECK(info.fit == "stretch");
    CHECK(info.output == "score");
    CHECK(info.crop == 0.9);
    CHECK(info.std == Numbers{0.25, 0.25, 0.25});
    CHECK(info.filter == std::vector{toml(R"({type = "ben-graham"})")});
}

TEST_CASE("classes go by index, and unnamed ones stay unnamed") {
    const auto classes = [](const std::string& config) { return described(config, "", complete).classes; };
    CHECK(classes(R"({"id2label": {"1": "dr", "0": "normal"}})") == Names{"normal", "dr"});
    CHECK(classes(R"({"id2label": {"0": "LABEL_0", "1": "LABEL_1"}})").empty());
    CHECK(classes(R"({"classes": [4, 2]})") == Names{"4", "2"});
    CHECK(classes(R"({"classes": ["crane", "crane"]})") == Names{"crane", "crane (1)"});
    CHECK(classes("").empty());
    CHECK(refusal([&] { classes(R"({"classes": ["a", "b", "c"]})"); }) == contains("has 2 outputs"));
    CHECK(described(R"({"classes": ["normal", "dr"]})", "", complete, 1).classes.size() == 2);
}

TEST_CASE("what is unknown is asked for") {
    CHECK(refusal([] { described(R"({"size": 8})"); }) == contains("give model.mean and model.std"));
    CHECK(refusal([] { described(R"({"mean": 0, "std": 1})"); }) == contains("give model.size"));
    CHECK(refusal([] { described(R"({"size": 8, "mean": [0, 0], "std": 1})"); }) ==
          contains("model.mean has 2 values"));
}

TEST_CASE("a setting that Fovea has no equal of is refused until the user replaces it") {
    const std::string border = R"({"size": 8, "pretrained_cfg": {"mean": 0, "std": 1, "crop_mode": "border"}})";
    CHECK(refusal([&] { described(border); }) == contains(R"(config.json: Fovea cannot use fit = "border")"));
    CHECK(described(border, "", R"({fit = "fundus"})").fit == "fundus");
    CHECK(refusal([] { processed(R"("size": 8, "resample": 5)"); }) == contains("give model.interpolation"));
    CHECK(refusal([] { processed(R"("size": 8, "do_flip_channel_order": true)"); }) == contains("BGR"));
    CHECK(refusal([] { described(R"({"size": 8, "mean": 0, "std": 0})"); }) == contains("std = 0"));
    CHECK(refusal([] { described(R"({"size": "large"})"); }) == contains("size = \"large\""));
    CHECK(refusal([] { described("{size: 8}"); }) == contains("config.json is not valid JSON"));
}

TEST_CASE("the size that timm builds a model for wins over that of its pretraining") {
    const std::string pretrained = R"("pretrained_cfg": {"input_size": [3, 518, 518], "mean": 0, "std": 1})";
    CHECK(described(R"({"model_args": {"img_size": 224}, )" + pretrained + "}").size == Extent{224, 224});
    CHECK(described(R"({"model_args": {"img_size": [28, 42]}, )" + pretrained + "}").size == Extent{28, 42});
}

TEST_CASE("Transformers' problem type says what the outputs are") {
    const std::string several = R"({"problem_type": "multi_label_classification"})";
    CHECK(described(several, "", complete).problem == "multi-label");
    CHECK(described(several, "", R"({size = [8], mean = [0.0], std = [1.0], output = "score"})").problem.empty());
    CHECK(described(R"({"problem_type": "regression"})", "", complete, 1).output == "score");
    CHECK(described(R"({"problem_type": "single_label_classification"})", "", complete).problem.empty());
}

TEST_CASE("an image processor resizes as the version of Transformers that saved it") {
    const std::string processor = R"({"size": 8, "image_mean": 0, "image_std": 1, "resample": 0})";
    CHECK(described(R"({"transformers_version": "5.17.0"})", processor).resizer == "transformers");
    CHECK(described(R"({"transformers_version": "4.41.2"})", processor).resizer == "transformers-4");
    CHECK(described("", processor).interpolation == "nearest");
}

TEST_CASE("RETFound's arguments give its centre crop, unless the user gives another fit") {
    const auto info = [](int size, const std::string& options = "{}") {
        const Value arguments = toml(R"({model = "RETFound_mae", nb_classes = 2})").set("input_size", size);
        return weights::ModelConfig(Scratch().folder(), read_shared<ModelOptions>(toml(options)), arguments).finish({});
    };
    CHECK(info(224).fit == "center-crop");
    CHECK(info(224).interpolation == "bicubic");
    CHECK(info(224).mean == Numbers{0.485, 0.456, 0.406});
    CHECK(resized(info(224)) == 256);
    CHECK(resized(info(256)) == 256);
    CHECK(info(224, R"({fit = "fundus"})").crop == 1);
    CHECK(resized(info(224, R"({fit = "center-crop"})")) == 256);
}

TEST_CASE("RETFound's DINOv2 checkpoints are normalised as its others, unless their script was changed") {
    const auto info = [](const std::string& keys) {
        const Value arguments = toml("{nb_classes = 2, input_size = 224, " + keys + '}');
        return weights::ModelConfig(Scratch().folder(), {}, arguments).finish({});
    };
    for (const std::string keys : {R"(model = "RETFound_dinov2")", R"(model = "Dinov2", norm = "IMAGENET")"}) {
        CHECK(info(keys).mean == Numbers{0.485, 0.456, 0.406});
        CHECK(info(keys).std == Numbers{0.229, 0.224, 0.225});
        CHECK(resized(info(keys)) == 256);
    }
    CHECK(refusal([&] { info(R"(model = "RETFound_dinov2", norm = "own")"); }) == contains("give model.mean"));
}

TEST_CASE("the fundus fit takes a crop only from a place that gives that fit too") {
    const auto crop = [](const std::string& config, const std::string& keys) {
        return described(config, "", "{size = [8], mean = [0.0], std = [1.0]" + keys + '}').crop;
    };
    const std::string timm = R"("pretrained_cfg": {"crop_pct": 0.95}})";
    CHECK(crop('{' + timm, "") == 0.95);
    CHECK(crop('{' + timm, R"(, fit = "fundus")") == 1);
    CHECK(crop('{' + timm, R"(, fit = "fundus", crop = 0.9)") == 0.9);
    CHECK(crop(R"({"fit": "fundus", )" + timm, "") == 1);
    CHECK(crop(R"({"fit": "center-crop", "crop": 0.875})", R"(, fit = "fundus")") == 1);
    // As the task "train" stores a model that learned from cropped discs.
    for (const std::string keys : {"", R"(, fit = "fundus")"})
        CHECK(crop(R"({"fit": "fundus", "crop": 0.95, )" + timm, keys) == 0.95);
}
