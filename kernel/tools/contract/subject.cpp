#include "kernel/tools/contract/subject.hpp"

#include <fovea/abi.h>
#include <fovea/abi/preprocess.h>

#include <cstring>

namespace fovea::kernel::contract {
namespace {

/// A table as it was in its first release. A name that ends in "?" may be null.
struct Table {
    std::string_view kind;
    const char* id;
    bool optional;
    std::vector<std::string_view> functions;
};

std::vector<Table> tables() {
    return {{"calibrator", FOVEA_CALIBRATOR_ID, false, {"fit", "log_odds", "densities?"}},
            {"dataset", FOVEA_DATASET_ID, false, {"list"}},
            {"dataset", FOVEA_PIXELS_ID, true, {"extent", "image", "mask?"}},
            {"decoder", FOVEA_DECODER_ID, false, {"decode"}},
            {"decoder", FOVEA_HEADER_ID, true, {"read"}},
            {"explainer", FOVEA_EXPLAINER_ID, false, {"attach", "explain"}},
            {"model", FOVEA_MODEL_ID, false, {"describe", "forward"}},
            {"model", FOVEA_FEATURES_ID, true, {"layers", "features"}},
            {"model", FOVEA_GRADIENT_ID, true, {"gradient"}},
            {"model", FOVEA_MAP_ID, true, {"describe", "map"}},
            {"model", FOVEA_REASON_ID, true, {"reason"}},
            {"model", FOVEA_PREPROCESS_ID, true, {"preprocess"}},
            {"model",
             FOVEA_TRAINING_ID,
             true,
             {"describe", "begin", "accumulate", "update", "finish", "checkpoint", "load", "save"}},
            {"optimizer", FOVEA_OPTIMIZER_ID, false, {"begin", "ask", "tell", "bound", "cells?", "end"}},
            {"perturbation", FOVEA_PERTURBATION_ID, false, {"describe", "apply"}},
            {"reporter", FOVEA_REPORTER_ID, false, {"render"}},
            {"task", FOVEA_TASK_ID, false, {"prepare", "run", "summarise", "inspect?"}}};
}

/// Every table is its `size`, and then pointers.
void expect_whole(const char* bytes, const Table& table) {
    std::uint32_t size = 0;
    std::memcpy(&size, bytes, sizeof(size));
    expect(size >= sizeof(void*) * (1 + table.functions.size()), "the table {} gives its size as only {}", table.id,
           size);
    for (const std::string_view name : table.functions) {
        std::uintptr_t address = 0;
        bytes += sizeof(void*);
        std::memcpy(&address, bytes, sizeof(address));
        expect(address != 0 || name.ends_with('?'), "`{}` is null in the table {}", name, table.id);
    }
}

} // namespace

Value replies_of(const char* name, const std::function<fovea_status(const fovea_reply*)>& call) {
    struct Replies {
        Value values = Value::list();
        std::string message;
    } heard;
    const fovea_reply reply{
        &heard,
        [](void* context, const fovea_value* value) {
            static_cast<Replies*>(context)->values.push(detail::copy(*value));
        },
        [](void* context, const char* message) { static_cast<Replies*>(context)->message = message; }};
    fovea_status status = FOVEA_OK;
    try {
        status = call(&reply);
    } catch (...) {
        expect(false, "an exception left `{}`, which must report an error by its status and a message", name);
    }
    expect(status >= FOVEA_OK && status <= FOVEA_CANCELLED, "`{}` returns {}, which is no status", name, status);
    if (status == FOVEA_OK) {
        expect(heard.message.empty(), "`{}` returns FOVEA_OK after the error: {}", name, heard.message);
        return heard.values;
    }
    expect(!heard.message.empty(), "`{}` fails without a message", name);
    raise(status, status == FOVEA_FAILED ? '`' + std::string(name) + "` failed: " + heard.message : heard.message);
}

bool accepted(const Checks::Body& body) try {
    body();
    return true;
} catch (const InputError&) {
    return false;
}

void expect_failure(const Checks::Body& body, const char* otherwise) {
    try {
        body();
    } catch (const Error&) {
        return;
    }
    throw ContractViolation(otherwise);
}

fovea_status write_to_full_disk(void* /*context*/, const char* /*name*/, const void* /*bytes*/, std::size_t /*count*/,
                                const fovea_reply* reply) {
    reply->error(reply->context, "the disk is full");
    return FOVEA_FAILED;
}

void expect_whole_tables(const TestedPlugin& subject) {
    for (const Table& table : tables()) {
        if (table.kind != subject.lend().plugin->kind) continue;
        const char* bytes = subject.find<char>(table.id);
        expect(bytes != nullptr || table.optional, "it does not offer the table {}", table.id);
        if (bytes != nullptr) expect_whole(bytes, table);
        const std::string later = std::string(table.id) + "000";
        expect(subject.find<char>(later.c_str()) == nullptr, "it offers a table for the id {}, which it cannot know",
               later);
    }
}

} // namespace fovea::kernel::contract
