#include "weights/architectures/vit.hpp"

#include <fmt/format.h>

namespace fovea::vit {
namespace {

using weights::Inventory;

constexpr double usual_epsilon = 1e-6;

std::string timm_name(const Value& config) {
    return config["architecture"].is_text() ? config["architecture"].text() : "";
}

/// Some variants have tensors of their own; others differ only in what config.json says.
std::string unknown_variant(const Inventory& inventory, const Value& config) {
    static constexpr std::array<std::pair<const char*, const char*>, 10> marks{{
        {"relative_position", "a transformer with relative positions (BEiT or Swin)"},
        {"^dist_token", "a distilled DeiT"},
        {"distillation_token", "a distilled DeiT"},
        {"^reg_token", "a ViT with registers"},
        {"register_tokens", "a ViT with registers"},
        {"^norm_pre.", "a ViT with a norm before its blocks (CLIP)"},
        {"^attn_pool.", "a ViT that pools by attention (SigLIP)"},
        {"pre_logits.", "a ViT with a hidden layer in its head"},
        {".attn.q_norm.", "a ViT that normalises queries and keys"},
        {".attn.q_bias", "a BEiT or EVA"},
    }};
    for (const auto& [part, variant] : marks)
        if (inventory.mentions(part)) return variant;
    for (const char* part : {"quickgelu", "rope", "eva", "_rpn"})
        if (timm_name(config).find(part) != std::string::npos) return "timm's " + timm_name(config);
    const Value usual = Value::table({{"hidden_act", "gelu"}, {"act_layer", "gelu"}, {"use_swiglu_ffn", false}});
    return weights::unusual_key(config, usual, "ViT");
}

void expect_blocks(Inventory& inventory, int depth, std::int64_t width) {
    const bool apart = inventory.mentions(".attn.q.");
    const bool biased = inventory.mentions(".attn.qkv.bias") || inventory.mentions(".attn.q.bias");
    const bool scaled = inventory.mentions(".ls1.") || inventory.mentions(".ls2.");
    const std::int64_t projected = apart || width == Inventory::any ? width : 3 * width;
    for (int b = 0; b < depth; ++b) {
        const std::string block = fmt::format("blocks.{}.", b);
        for (const char* part : apart ? std::vector{"attn.q", "attn.k", "attn.v"} : std::vector{"attn.qkv"}) {
            inventory.expect(block + part + ".weight", {projected, width});
            if (biased) inventory.expect(block + part + ".bias", {projected});
        }
        const std::int64_t hidden = inventory.length(block + "mlp.fc1.bias", 0);
        inventory.expect_affine(block + "norm1", {width});
        inventory.expect_affine(block + "attn.proj", {width, width});
        inventory.expect_affine(block + "norm2", {width});
        inventory.expect_affine(block + "mlp.fc1", {hidden, width});
        inventory.expect_affine(block + "mlp.fc2", {width, hidden});
        if (scaled)
            for (const char* part : {"ls1.gamma", "ls2.gamma"}) inventory.expect(block + part, {width});
    }
}

/// The first of these keys that timm's `model_args` or the config itself gives.
Value setting(const Value& config, std::initializer_list<const char*> keys) {
    for (const Value* table : {&config["model_args"], &config})
        for (const char* key : keys)
            if (table->has(key)) return (*table)[key];
    return {};
}

Pool pool_of(const Inventory& inventory, const Value& config, const Settings& settings, std::int64_t width) {
    if (inventory.length("head.weight", 1) == 2 * width) return Pool::both;
    if (!settings.pool.empty()) return settings.pool == "mean" ? Pool::mean : Pool::token;
    const Value given = setting(config, {"global_pool"});
    if (given.is_null()) return inventory.mentions("^fc_norm.") ? Pool::mean : Pool::token;
    if (given != "avg" && given != "token")
        weights::refuse_variant(inventory.file_name(),
                                weights::unusual_key(config, Value::table({{"global_pool", "token"}}), "ViT"));
    return given == "avg" ? Pool::mean : Pool::token;
}

int heads_of(const Value& config, const Settings& settings, std::int64_t width, Host host) {
    const Value given = settings.heads ? Value(*settings.heads) : setting(config, {"num_attention_heads", "num_heads"});
    // timm's configs give only a name, and its largest sizes have wider heads.
    const bool huge = timm_name(config).starts_with("vit_huge") || timm_name(config).starts_with("vit_gi") ||
                      timm_name(config).starts_with("deit3_huge");
    const double heads = given.is_number() ? given.number() : static_cast<double>(width) / 64;
    if (given.is_null() && huge && width % 16 == 0) return 16;
    if (heads < 1 || heads != std::floor(heads) || std::fmod(width, heads) != 0 ||
        !(given.is_null() || given.is_number()))
        throw InputError(fmt::format("a width of {} does not divide into {} heads\ngive model.heads as in training",
                                     width, given.is_number() ? fmt::format("{}", heads) : "64-wide"));
    if (given.is_null())
        host.note(fmt::format("assuming {} attention heads (width / 64); model.heads sets another number", heads));
    return static_cast<int>(heads);
}

double epsilon_of(const Inventory& inventory, const Value& config, const Settings& settings, Host host) {
    if (settings.epsilon) return *settings.epsilon;
    if (const Value& given = config["layer_norm_eps"]; given.is_number() && given.number() >= 0) return given.number();
    const bool transformers_vit = inventory.stored_name("blocks.0.norm1.weight").ends_with("layernorm_before.weight");
    host.note(fmt::format("assuming a layer-norm epsilon of {}; model.epsilon sets another",
                          transformers_vit ? "1e-12" : "1e-6"));
    return transformers_vit ? 1e-12 : usual_epsilon;
}

constexpr std::array<std::pair<const char*, Resampling>, 4> resamplings{{{"timm", Resampling::timm},
                                                                         {"torchvision", Resampling::torchvision},
                                                                         {"transformers", Resampling::transformers},
                                                                         {"dinov2", Resampling::dinov2}}};

Resampling resampling_of(const Inventory& inventory, const Settings& settings) {
    for (const auto& [name, resampling] : resamplings)
        if (settings.positions == name) return resampling;
    if (inventory.stored_name("pos_embed").ends_with("pos_embedding")) return Resampling::torchvision;
    if (inventory.stored_name("pos_embed").ends_with("position_embeddings")) return Resampling::transformers;
    // Meta's names are timm's, but timm drops the mask token.
    return inventory.has("mask_token") && inventory.mentions(".ls1.") ? Resampling::dinov2 : Resampling::timm;
}

bool applies_fc_norm_twice(const Inventory& inventory, const Value& config, const Settings& settings, Host host) {
    if (!inventory.mentions("^fc_norm.")) {
        if (settings.fc_norm_twice == true)
            throw InputError("model.fc_norm_twice is set, but the weights have no fc_norm\nleave it out");
        return false;
    }
    if (settings.fc_norm_twice) return *settings.fc_norm_twice;
    if (inventory.arguments()["model"] != "RETFound_mae") return config["fc_norm_twice"] == true;
    host.note("applying fc_norm twice, as the code of RETFound_mae does; model.fc_norm_twice sets otherwise");
    return true;
}

/// The class token may or may not have a position of its own.
bool covers(std::int64_t positions, std::int64_t patches) {
    return positions == patches || positions == patches + 1;
}

} // namespace

const char* name_of(Resampling resampling) {
    return std::ranges::find(resamplings, resampling, [](const auto& each) { return each.second; })->first;
}

Architecture::Architecture(Inventory& inventory, const Value& config, Extent saved, const Settings& settings, Host host)
    : width(inventory.usual_length({"patch_embed.proj.weight", "patch_embed.proj.bias", "blocks.0.norm1.weight"})),
      patch(inventory.length("patch_embed.proj.weight", 2)), depth(std::max(1, inventory.count("blocks."))),
      positions(inventory.length("pos_embed", 1)) {
    if (const std::string variant = unknown_variant(inventory, config); !variant.empty())
        weights::refuse_variant(inventory.file_name(), variant);
    pool = pool_of(inventory, config, settings, width);
    pools_first = inventory.mentions("^fc_norm.");
    resampling = resampling_of(inventory, settings);
    fc_norm_twice = applies_fc_norm_twice(inventory, config, settings, host);

    inventory.expect("cls_token", {1, 1, width});
    inventory.expect("pos_embed", {1, Inventory::any, width});
    inventory.expect_affine("patch_embed.proj", {width, 3, patch, patch});
    expect_blocks(inventory, depth, width);
    inventory.expect_affine(pools_first ? "fc_norm" : "norm", {width});
    if (inventory.mentions("^head.")) {
        outputs = static_cast<int>(inventory.usual_length({"head.weight", "head.bias"}));
        inventory.expect_affine("head", {outputs, pool == Pool::both ? 2 * width : width});
    } else {
        // What pretraining leaves beside a backbone.
        for (const char* part : {"^decoder_", "^decoder.", "^pooler."}) inventory.ignore(part);
    }
    inventory.ignore("^mask_token");
    inventory.check("ViT");

    heads = heads_of(config, settings, width, host);
    epsilon = epsilon_of(inventory, config, settings, host);
    const auto root = static_cast<int>(std::sqrt(positions));
    if (covers(positions, std::int64_t{root} * root)) trained = {root, root};
    // 3 x 5 patches and a class token have as many positions as 4 x 4 without, so the config has the last word.
    const Extent stated{static_cast<int>(saved.height / patch), static_cast<int>(saved.width / patch)};
    if (covers(positions, stated.area())) trained = stated;
}

Architecture::Architecture(std::int64_t width, std::int64_t patch, int depth, Extent input, const Settings& settings,
                           Host host)
    : width(width), patch(patch), depth(depth), heads(heads_of({}, settings, width, host)),
      epsilon(settings.epsilon.value_or(usual_epsilon)), pool(settings.pool == "mean" ? Pool::mean : Pool::token),
      pools_first(pool == Pool::mean), positions((input.height / patch) * (input.width / patch) + 1) {
    trained = grid(input);
}

std::string Architecture::name() const {
    return fmt::format("ViT ({} blocks of width {}, patch {})", depth, width, patch);
}

Extent Architecture::grid(Extent input) const {
    const Extent patches{static_cast<int>(input.height / patch), static_cast<int>(input.width / patch)};
    if (input.height % patch != 0 || input.width % patch != 0)
        throw InputError(fmt::format("patches of {0} pixels do not tile an input of {1} x {2}\n"
                                     "set model.size to a multiple of {0}",
                                     patch, input.height, input.width));
    if (trained.area() == 0 && !covers(positions, patches.area()))
        throw InputError(fmt::format("the ViT's {} position embeddings fit neither {} x {} patches nor a square\n"
                                     "set model.size as in training",
                                     positions, patches.height, patches.width));
    return patches;
}

std::vector<Layer> Architecture::layers(Extent input) const {
    const auto channels = static_cast<int>(width);
    const Extent extent = grid(input);
    std::vector<Layer> layers;
    for (int b = 0; b < depth; ++b) {
        const std::string block = fmt::format("blocks.{}", b);
        // After the last attention the patches no longer reach the class token, and their gradient is zero.
        if (b + 1 == depth)
            layers.push_back({.name = block + ".norm1", .channels = channels, .extent = extent, .for_maps = true});
        const bool middle = b == (depth - 1) / 2 || b == (depth - 1) * 3 / 4;
        layers.push_back({.name = block, .channels = channels, .extent = extent, .for_features = middle});
    }
    if (!pools_first) layers.push_back({"norm", channels, extent});
    return layers;
}

std::vector<Value> Architecture::alternatives(const Inventory& inventory, Extent input) const {
    std::vector<Value> all;
    if (inventory.has("fc_norm.weight")) all.push_back(Value::table({{"fc_norm_twice", !fc_norm_twice}}));
    if (pool != Pool::both) all.push_back(Value::table({{"pool", pool == Pool::mean ? "token" : "mean"}}));
    if (trained.area() == 0 || grid(input) == trained) return all;
    for (const auto& [name, other] : resamplings)
        if (other != resampling) all.push_back(Value::table({{"positions", name}}));
    return all;
}

weights::Naming naming() {
    const weights::Renaming names{// torchvision
                                  {"^class_token", "cls_token"},
                                  {"^conv_proj.", "patch_embed.proj."},
                                  {"^encoder.pos_embedding", "pos_embed"},
                                  {"^encoder.layers.encoder_layer_", "blocks."},
                                  {".ln_", ".norm"},
                                  {".self_attention.in_proj_", ".attn.qkv."},
                                  {".self_attention.out_proj.", ".attn.proj."},
                                  {".mlp.linear_", ".mlp.fc"},
                                  {".mlp.0.", ".mlp.fc1."},
                                  {".mlp.3.", ".mlp.fc2."},
                                  {"^encoder.ln.", "norm."},
                                  {"^heads.head.", "head."},
                                  // Hugging Face's ViT and DINOv2
                                  {"^vit.", ""},
                                  {"^dinov2.", ""},
                                  {"^embeddings.", ""},
                                  {"^position_embeddings", "pos_embed"},
                                  {"^patch_embeddings.projection.", "patch_embed.proj."},
                                  {"^encoder.layer.", "blocks."},
                                  {"^layers.", "blocks."},
                                  {".attention.q_proj.", ".attn.q."},
                                  {".attention.k_proj.", ".attn.k."},
                                  {".attention.v_proj.", ".attn.v."},
                                  {".attention.o_proj.", ".attn.proj."},
                                  {".attention.attention.query.", ".attn.q."},
                                  {".attention.attention.key.", ".attn.k."},
                                  {".attention.attention.value.", ".attn.v."},
                                  {".attention.output.dense.", ".attn.proj."},
                                  {".layernorm_before.", ".norm1."},
                                  {".layernorm_after.", ".norm2."},
                                  {".intermediate.dense.", ".mlp.fc1."},
                                  {".output.dense.", ".mlp.fc2."},
                                  {".layer_scale", ".ls"},
                                  {".lambda1", ".gamma"},
                                  {"^layernorm.", "norm."},
                                  {"^classifier.", "head."},
                                  // Meta's DINOv2 classifier, and a script's own head, perhaps with dropout before it
                                  {"^linear_head.", "head."},
                                  {"^fc.", "head."},
                                  {"^head.1.", "head."}};
    return {names, "patch_embed.proj.weight"};
}

} // namespace fovea::vit
