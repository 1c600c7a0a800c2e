#include "kernel/core/io/json.hpp"
#include "kernel/core/run/results.hpp"
#include "kernel/tools/declarations/schemas.hpp"

namespace fovea::kernel {
namespace {

/// What the kernel writes for every task, and the names by which tasks lay out their figures.
constexpr const char* layout = R"({
  "title": "The summary.json of a Fovea run",
  "type": "object",
  "required": ["format", "task", "complete", "versions", "timing"],
  "properties": {
    "task": {"description": "The task's type", "type": "string"},
    "complete": {"description": "False if the run was interrupted", "type": "boolean"},
    "shard": {"description": "Only in a shard's summary, whose figures cover a part of the work"},
    "versions": {
      "type": "object", "required": ["fovea", "plugins"],
      "properties": {"fovea": {"type": "string"},
                     "plugins": {"type": "object", "additionalProperties": {"type": "string"}}}},
    "timing": {
      "type": "object", "required": ["seconds", "threads"],
      "properties": {"seconds": {"description": "Of all attempts together", "type": "number", "minimum": 0},
                     "threads": {"type": "integer", "minimum": 1}}},
    "warnings": {"description": "All that qualifies the figures", "type": "array", "items": {"type": "string"}},
    "gates": {
      "description": "How each [[require]] came out", "type": "array",
      "items": {"type": "object", "required": ["requirement", "passed"],
                "properties": {"requirement": {"type": "string"}, "passed": {"type": "boolean"}}}},
    "hashes": {"description": "Of the weights and the data", "type": "object",
               "additionalProperties": {"type": "string"}},
    "skipped": {
      "description": "The images that no figure counts", "type": "array",
      "items": {"type": "object", "required": ["image", "reason"],
                "properties": {"image": {"type": "string"}, "reason": {"type": "string"}}}},
    "forward_passes": {"description": "Images that the model saw; null if they were not counted",
                       "type": ["integer", "null"], "minimum": 0},
    "grid": {
      "description": "The finished runs of a [grid]", "type": "array",
      "items": {"type": "object", "required": ["run", "settings"],
                "properties": {"run": {"description": "Its sub-folder", "type": "string"},
                               "settings": {"type": "object"}}}},
    "means": {"description": "The results of a [grid], averaged over its seeds", "type": "array",
              "items": {"type": "object", "required": ["settings", "seeds", "intervals", "standard_deviations"]}},
    "results": {
      "description": "An entry for each thing that the run compares", "type": "array",
      "items": {"allOf": [{"$ref": "#/definitions/figures"}],
                "properties": {"perturbation": {"type": "string"}, "strength": {"type": ["number", "null"]},
                               "optimizer": {"type": "string"}}}}},
  "allOf": [{"$ref": "#/definitions/figures"}],
  "definitions": {
    "figure": {"description": "A figure that the task declares; null if it is undefined"},
    "figures": {
      "type": "object",
      "patternProperties": {
        "(^|_)(accuracy|sensitivity|specificity|auc)$": {"type": ["number", "null"], "minimum": 0, "maximum": 1}},
      "properties": {
        "images": {"description": "How many were assessed", "type": "integer", "minimum": 0},
        "intervals": {
          "description": "For each figure, its limits at 95%", "type": "object",
          "additionalProperties": {"type": "array", "minItems": 2, "maxItems": 2,
                                   "items": {"type": ["number", "null"]}}},
        "patients": {"description": "The figures when a patient is referred on any photograph",
                     "allOf": [{"$ref": "#/definitions/figures"}], "required": ["count"]},
        "strata": {"description": "The same figures for each value of each column of data.strata", "type": "object",
                   "additionalProperties": {"type": "object",
                                            "additionalProperties": {"$ref": "#/definitions/figures"}}},
        "sources": {"description": "The same figures for each data set", "type": "object",
                    "additionalProperties": {"$ref": "#/definitions/figures"}}}}}
})";

Value reference_to(const std::string& definition) {
    return Value::table({{"$ref", "#/definitions/" + definition}});
}

/// A declared figure may stand at the top, or in each entry of `results`.
Value figures_of(const Entry& task) {
    Value figures = Value::table();
    for (const Value& name : task.manifest["figures"].items()) figures.set(name.text(), reference_to("figure"));
    const Value results = Value::table({{"items", Value::table({{"properties", figures}})}});
    return Value::table({{"properties", figures.set("results", results)}});
}

} // namespace

Value summary_schema(const Catalogue& catalogue) {
    Value schema = Value::table({{"$schema", schema_dialect}}).update(parse_json(layout, "the summary's schema"));
    Value parts = schema["allOf"];
    for (const Entry& entry : catalogue.entries())
        if (entry.kind == "task" && entry.manifest.has("figures"))
            parts.push(where("task", Value::table({{"const", entry.name}}), figures_of(entry)));
    const Value format = Value::table({{"format", Value::table({{"const", summary_format}})}});
    return schema.set("properties", Value(format).update(schema["properties"])).set("allOf", parts);
}

} // namespace fovea::kernel
