#include "runs/entry.hpp"

#include <fmt/format.h>

namespace fovea::compare {

std::string Case::title() const {
    if (perturbation.empty()) return "as taken";
    return perturbation + (strength.is_null() ? "" : fmt::format(" {}", strength.number())) +
           (optimizer.empty() ? "" : ", " + optimizer);
}

Value Case::keys() const {
    Value keys;
    keys.set("perturbation", perturbation.empty() ? Value() : perturbation).set("strength", strength);
    return optimizer.empty() ? keys : keys.set("optimizer", optimizer);
}

Value Case::to_value() const {
    return keys().set("definition", definition);
}

Case Case::from_value(const Value& value) {
    return {value["perturbation"].value_or(""), value["strength"], value["optimizer"].value_or(""),
            value["definition"]};
}

Value Eye::to_value() const {
    return Value(item).update(Value::table({{"hash", hash},
                                            {"truth", truth},
                                            {"predicted", predicted},
                                            {"verdicts", verdicts},
                                            {"worst", worst},
                                            {"ranked", ranked}}));
}

Eye Eye::from_value(const Value& value) {
    return {value.as<Item>(),
            value["hash"].text(),
            value["truth"].as<int>(),
            value["predicted"].as<int>(),
            value["verdicts"].as<std::vector<std::string>>(),
            value["worst"].as<std::vector<int>>(),
            value["ranked"].as<std::optional<Ranked>>()};
}

Value Entry::to_value() const {
    return Value::table({{"folder", folder},
                         {"task", task},
                         {"config", config},
                         {"weights", weights},
                         {"part", part},
                         {"model", model},
                         {"data", data},
                         {"group", group},
                         {"baseline", baseline},
                         {"answers", answers},
                         {"healthy", healthy},
                         {"cases", cases},
                         {"eyes", eyes},
                         {"figures", figures},
                         {"warnings", warnings},
                         {"trained_on", trained_on}});
}

Entry Entry::from_value(const Value& value) {
    return {value["folder"].text(),
            value["task"].text(),
            value["config"],
            value["weights"].text(),
            value["part"].text(),
            value["model"].text(),
            value["data"].text(),
            value["group"].text(),
            value["baseline"].text(),
            value["answers"].as<std::vector<std::string>>(),
            value["healthy"].as<std::vector<bool>>(),
            value["cases"].as<std::vector<Case>>(),
            value["eyes"].as<std::vector<Eye>>(),
            value["figures"],
            value["warnings"].as<std::vector<std::string>>(),
            value["trained_on"].as<std::optional<std::size_t>>()};
}

} // namespace fovea::compare
