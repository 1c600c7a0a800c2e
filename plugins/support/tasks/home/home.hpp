// The photographs on which a model's figures were measured, as statistics: no picture and no name.
#pragma once

#include "tasks/home/appearance.hpp"
#include "tasks/pipeline/records/predict_images.hpp"
#include "tasks/results/recorded_answers.hpp"

namespace fovea::home {

/// It stands beside the weights of a model that carries its home.
inline constexpr const char* home_file = "home.json";

/// Some photographs, of home or of elsewhere.
struct Photographs {
    int format = 1;
    std::vector<Appearance> appearances = {};
    std::vector<int> patients = {};
    std::vector<bool> diseased = {}; ///< false where that is not known

    /// Of rows whose records hold an appearance.
    static Photographs of(const results::RecordedAnswers& answers, const results::Rows& rows);

    std::size_t size() const { return appearances.size(); }
    void add(Appearance appearance, int patient, bool is_diseased);
    /// Whether they are enough to tell what is usual among them.
    bool can_be_home() const;
    /// At most a thousand, evenly spaced, which tell that as well as more would.
    Photographs thinned() const;

    FOVEA_RECORD(Photographs, format, appearances, patients, diseased)
};

/// An Annotate that records the appearance, and then whatever `further` does.
pipeline::Annotate appearance_recorder(pipeline::Annotate further = {});

/// Throws an InputError unless the folder holds a finished `evaluate` run of the setup's system, on enough photographs
/// that it did not learn from.
StoredRun open_home(Host host, const std::filesystem::path& folder, const pipeline::Setup& setup);

/// That of the run in `folder`; without one, that which the model carries, if any.
std::optional<Photographs> find_home(Host host, const std::filesystem::path& folder, const pipeline::Setup& setup);

/// Lets the model in this folder of a run carry its home, if the photographs can be one.
void write_home(Run run, const std::string& folder, const Photographs& photographs, const ModelInfo& model);

} // namespace fovea::home
