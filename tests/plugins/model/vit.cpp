// The expected numbers are those of timm 1.0.27, torchvision 0.25 and transformers 5.17, as expected.py prints them.
#include "made_weights.hpp"

#include <fovea/trainer.hpp>

#include <fmt/format.h>

using harness::contains;
using made::add_affine;

namespace {

// Each has two blocks of width 32, and 4 x 4 patches of 8 pixels.
constexpr int width = 32;
constexpr const char* two_heads = ", heads = 2";
constexpr const char* hugging_face_config = R"({"num_attention_heads": 4, "layer_norm_eps": 0.01})";

made::Shapes shared(const std::string& token, const std::string& positions, const std::string& patches,
                    const std::string& norm, const std::string& head) {
    made::Shapes shapes{{token, {1, 1, width}}, {positions, {1, 17, width}}};
    add_affine(shapes, patches, {width, 3, 8, 8});
    add_affine(shapes, norm, {width});
    add_affine(shapes, head, {2, width});
    return shapes;
}

/// `names` are those of norm1, the attention's projection, norm2, fc1 and fc2.
void add_block(made::Shapes& shapes, const std::string& block, const std::array<const char*, 5>& names) {
    add_affine(shapes, block + names[0], {width});
    add_affine(shapes, block + names[1], {width, width});
    add_affine(shapes, block + names[2], {width});
    add_affine(shapes, block + names[3], {4 * width, width});
    add_affine(shapes, block + names[4], {width, 4 * width});
}

made::Shapes timm(const std::string& norm = "norm") {
    made::Shapes shapes = shared("cls_token", "pos_embed", "patch_embed.proj", norm, "head");
    for (const std::string block : {"blocks.0.", "blocks.1."}) {
        add_block(shapes, block, {"norm1", "attn.proj", "norm2", "mlp.fc1", "mlp.fc2"});
        add_affine(shapes, block + "attn.qkv", {3 * width, width});
    }
    return shapes;
}

made::Shapes torchvision() {
    made::Shapes shapes = shared("class_token", "encoder.pos_embedding", "conv_proj", "encoder.ln", "heads.head");
    for (const std::string block : {"encoder.layers.encoder_layer_0.", "encoder.layers.encoder_layer_1."}) {
        add_block(shapes, block, {"ln_1", "self_attention.out_proj", "ln_2", "mlp.0", "mlp.3"});
        shapes[block + "self_attention.in_proj_weight"] = {3 * width, width};
        shapes[block + "self_attention.in_proj_bias"] = {3 * width};
    }
    return shapes;
}

made::Shapes hugging_face(const std::string& model) {
    made::Shapes shapes = shared(model + ".embeddings.cls_token", model + ".embeddings.position_embeddings",
                                 model + ".embeddings.patch_embeddings.projection", model + ".layernorm", "classifier");
    for (const std::string& block : {model + ".encoder.layer.0.", model + ".encoder.layer.1."}) {
        for (const char* part : {"query", "key", "value"})
            add_affine(shapes, fmt::format("{}attention.attention.{}", block, part), {width, width});
        if (model == "vit") {
            add_block(shapes, block,
                      {"layernorm_before", "attention.output.dense", "layernorm_after", "intermediate.dense",
                       "output.dense"});
        } else {
            add_block(shapes, block, {"norm1", "attention.output.dense", "norm2", "mlp.fc1", "mlp.fc2"});
            shapes[block + "layer_scale1.lambda1"] = shapes[block + "layer_scale2.lambda1"] = {width};
        }
    }
    return shapes;
}

} // namespace

TEST_CASE("a ViT gives timm's logits, features and gradients") {
    const fovea::Model model = made::Folder(timm()).open(two_heads);
    CHECK(model.type() == "vit");
    CHECK(model.info().size == fovea::Extent{32, 32});
    made::check_logits(model, {-2.13714, 3.26422, -1.68783, 2.53234, -1.47099, 3.25060});
    made::check_layer(model, "blocks.1.norm1", {5.58250, 1.389253, 1.936129});
}

TEST_CASE("with fc_norm, as in RETFound, the head reads the mean of the patches") {
    const fovea::Model model = made::Folder(timm("fc_norm")).open(two_heads);
    made::check_logits(model, {1.16597, 0.74753, 1.54810, 0.64182, 1.46739, 0.72781});
    made::check_layer(model, "blocks.0", {-31.69223, 0.067989, 1.523877});
}

TEST_CASE("pooling and heads come from timm's config, unless the user gives them") {
    const std::vector expected{-0.85998, 0.83001, -0.51962, 0.76564, -0.69648, 1.14121};
    made::check_logits(made::Folder(timm(), R"({"global_pool": "avg", "model_args": {"num_heads": 2}})").open(),
                       expected);
    made::check_logits(made::Folder(timm(), R"({"global_pool": "token", "model_args": {"num_heads": 4}})")
                           .open(R"(, pool = "mean", heads = 2)"),
                       expected);
}

TEST_CASE("layer scale, a class token without a position and attention without biases give timm's logits") {
    made::Shapes shapes = timm();
    shapes["pos_embed"] = {1, 16, width};
    for (const std::string block : {"blocks.0.", "blocks.1."}) {
        shapes[block + "ls1.gamma"] = shapes[block + "ls2.gamma"] = {width};
        shapes.erase(block + "attn.qkv.bias");
    }
    made::check_logits(made::Folder(shapes).open(two_heads), {-0.85274, 2.95094, -0.51932, 2.60339, 0.19844, 2.74947});
}

TEST_CASE("a ViT trained on oblong images runs at the size of its config") {
    made::Shapes shapes = timm();
    shapes["pos_embed"] = {1, 16, width};
    made::check_logits(made::Folder(shapes, R"({"pretrained_cfg": {"input_size": [3, 24, 40]}})").open(two_heads),
                       {-0.31326, 1.46380, -1.24960, 2.27526, -0.95660, 1.40448});
}

TEST_CASE("a ViT under torchvision's or Hugging Face's names gives that library's logits") {
    made::check_logits(made::Folder(torchvision()).open(two_heads),
                       {2.62078, 2.19991, 2.37146, 2.50097, 3.41927, 1.16334});
    made::check_logits(made::Folder(hugging_face("vit"), hugging_face_config).open(),
                       {-3.16905, -0.05244, -2.13124, 0.20552, -2.81843, 0.38607});
}

TEST_CASE("positions are interpolated for another size as the weights' own library does it") {
    made::check_logits(made::Folder(timm()).open(", heads = 2, size = [24, 48]"),
                       {0.02431, 0.99457, -1.79141, 2.68339, -0.75377, 0.73350});
    made::check_logits(made::Folder(torchvision()).open(", heads = 2, size = 48"),
                       {2.60667, 1.68501, 3.36498, 1.33053, 3.07365, 0.89561});
}

TEST_CASE("DINOv2's classifier reads the class token and the mean of the patches") {
    made::Shapes shapes = hugging_face("dinov2");
    shapes["dinov2.embeddings.mask_token"] = {1, width};
    shapes["classifier.weight"] = {2, 2 * width};
    made::check_logits(made::Folder(shapes, hugging_face_config).open(", size = [24, 48]"),
                       {-2.52837, -0.05487, -3.14815, 0.78798, -2.50016, 0.64761});
}

TEST_CASE("a ViT's outputs do not depend on the batch") {
    made::check_rows_are_independent(made::Folder(timm()).open(two_heads));
}

TEST_CASE("a ViT's maps come from before its last attention") {
    CHECK(fovea::Value(made::Folder(timm()).open(two_heads).layers()) == harness::toml(R"([
        {name = "blocks.0", shape = [32, 4, 4], for_features = true, for_maps = false},
        {name = "blocks.1.norm1", shape = [32, 4, 4], for_features = false, for_maps = true},
        {name = "blocks.1", shape = [32, 4, 4], for_features = false, for_maps = false},
        {name = "norm", shape = [32, 4, 4], for_features = false, for_maps = false}])"));
}

TEST_CASE("what is assumed about a ViT is said") {
    made::Shapes shapes = timm();
    for (auto& [name, shape] : shapes)
        for (int& length : shape) length *= length % width == 0 ? 4 : 1;
    made::Folder(shapes).open();
    const doctest::String log = harness::log().c_str();
    CHECK(log == contains("assuming 2 attention heads"));
    CHECK(log == contains("assuming a layer-norm epsilon of 1e-6"));
}

TEST_CASE("a masked autoencoder's file loads as a backbone") {
    made::Shapes shapes = timm();
    shapes["decoder_embed.weight"] = {16, width};
    CHECK(made::Folder(shapes).refusal(two_heads) == contains("unexpected: decoder_embed.weight"));
    shapes.erase("head.weight");
    shapes.erase("head.bias");
    CHECK(made::Folder(shapes).open(two_heads).info().outputs == 0);
}

TEST_CASE("a ViT that cannot be computed as it was trained is refused") {
    made::Shapes shapes = timm();
    CHECK(made::Folder(shapes).refusal() == contains("give model.heads"));
    CHECK(made::Folder(shapes).refusal(", heads = 3") == contains("does not divide into 3 heads"));
    CHECK(made::Folder(shapes).refusal(", heads = 2, size = 36") == contains("a multiple of 8"));
    CHECK(made::Folder(shapes, R"({"hidden_act": "quick_gelu"})").refusal(two_heads) == contains("quick_gelu"));
    CHECK(made::Folder(shapes, R"({"global_pool": "max"})").refusal(two_heads) == contains("global_pool = \"max\""));
    shapes["reg_token"] = {1, 4, width};
    CHECK(made::Folder(shapes).refusal(two_heads) == contains("a ViT with registers"));
}

TEST_CASE("a misshapen tensor is called by the file's name for it") {
    made::Shapes shapes = hugging_face("vit");
    shapes["vit.encoder.layer.1.attention.attention.key.weight"] = {width, 31};
    CHECK(made::Folder(shapes, hugging_face_config).refusal() ==
          contains("\nwrong shape: vit.encoder.layer.1.attention.attention.key.weight is [32, 31], not [32, 32]\n"));
}

TEST_CASE("a ViT learns as timm's does, with a layer scale or with all but its last block frozen") {
    made::Shapes scaled = timm();
    for (const std::string block : {"blocks.0.", "blocks.1."})
        scaled[block + "ls1.gamma"] = scaled[block + "ls2.gamma"] = {width};
    made::check_lesson(made::Folder(scaled).open(two_heads),
                       {{0.67790, 0.34285}, 0.119899, {-0.74616, 3.23013, 2.27408, 1.40301, -0.05805, 3.01124}});
    made::check_lesson(made::Folder(timm()).open(std::string(two_heads) + ", trainable_blocks = 1"),
                       {{0.61069, 0.55138}, 0.196559, {-1.68470, 2.78409, -1.15961, 1.96481, -0.99424, 2.75447}});
}

TEST_CASE("in bfloat16 the loss is near timm's in float32, and int8 cannot learn") {
    const made::Folder folder(timm());
    const auto first_loss = [&](const std::string& arithmetic) {
        fovea::Trainer trainer(folder.open(fmt::format(", heads = 2, arithmetic = '{}'", arithmetic)));
        trainer.begin({.classes = {"0", "1"}, .class_weights = {1, 3}});
        constexpr std::array labels{1, 0, 1};
        return trainer.accumulate({made::Images(trainer).batch(), labels}).at("loss");
    };
    CHECK(first_loss("bfloat16") == doctest::Approx(0.61069).epsilon(0.05));
    CHECK(first_loss("bfloat16") != first_loss("float32"));
    CHECK(harness::refusal([&] { first_loss("int8"); }) == contains("cannot learn in int8"));
}

TEST_CASE("fc_norm is applied twice as in RETFound's later code") {
    made::check_logits(made::Folder(timm("fc_norm")).open(", heads = 2, fc_norm_twice = true"),
                       {4.25146, 0.37610, 4.91545, 0.25049, 4.84907, 0.20218});
    CHECK(made::Folder(timm()).refusal(", heads = 2, fc_norm_twice = true") == contains("have no fc_norm"));
}

TEST_CASE("DINOv2 under Meta's names has its positions interpolated as by Meta's code") {
    made::Shapes shapes = timm();
    for (const std::string block : {"blocks.0.", "blocks.1."})
        shapes[block + "ls1.gamma"] = shapes[block + "ls2.gamma"] = {width};
    const std::vector expected{0.79812, 1.76602, -1.70978, 3.31685, -0.93562, 1.64196};
    made::check_logits(made::Folder(shapes).open(R"(, heads = 2, size = [24, 48], positions = "dinov2")"), expected);
    shapes["mask_token"] = {1, width};
    made::check_logits(made::Folder(shapes).open(", heads = 2, size = [24, 48]"), expected);
}

TEST_CASE("the state_dict() of Transformers 5's ViT gives its logits") {
    made::Shapes shapes = shared("vit.embeddings.cls_token", "vit.embeddings.position_embeddings",
                                 "vit.embeddings.patch_embeddings.projection", "vit.layernorm", "classifier");
    for (const std::string block : {"vit.layers.0.", "vit.layers.1."}) {
        add_block(shapes, block, {"layernorm_before", "attention.o_proj", "layernorm_after", "mlp.fc1", "mlp.fc2"});
        for (const char* part : {"q", "k", "v"})
            add_affine(shapes, fmt::format("{}attention.{}_proj", block, part), {width, width});
    }
    made::check_logits(made::Folder(shapes).open(", heads = 4"),
                       {-1.62879, -1.10397, -1.82471, -1.36552, -1.52652, -1.38900});
    CHECK(harness::log().find("epsilon of 1e-12") != std::string::npos);
}

TEST_CASE("a file with two networks and a loss says which network is used, and a key picks the other") {
    made::Shapes shapes = timm();
    for (const auto& [name, shape] : timm()) shapes["ema.module." + name] = shape;
    shapes["criterion.weight"] = {2};
    const made::Folder folder(shapes);
    const fovea::Model usual = folder.open(two_heads);
    made::check_logits(usual, {-2.13714, 3.26422, -1.68783, 2.53234, -1.47099, 3.25060});
    CHECK(harness::log().find("is used, and not \"ema\"") != std::string::npos);
    CHECK(usual.info().alternatives.front() == harness::toml(R"({state_dict = "ema"})"));
    const fovea::Model averaged = folder.open(R"(, heads = 2, state_dict = "ema")");
    const made::Images images(usual);
    CHECK(made::logits(averaged, images.batch()) != made::logits(usual, images.batch()));
}

TEST_CASE("a tensor beside the network is an error that says how to leave it out") {
    made::Shapes shapes{{"temperature", {1}}};
    for (const auto& [name, shape] : timm()) shapes["encoder." + name] = shape;
    CHECK(made::Folder(shapes).refusal(two_heads) == contains(R"(set model.state_dict = "encoder")"));
    CHECK(made::Folder(shapes).open(R"(, heads = 2, state_dict = "encoder")").info().outputs == 2);
}

TEST_CASE("a ViT's estimates are near its logits") {
    made::check_estimates(made::Folder(timm()).open(two_heads));
}
