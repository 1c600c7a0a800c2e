#pragma once

#include "tasks/results/answers.hpp"

#include <algorithm>
#include <functional>

namespace fovea::results {

/// One photograph or one patient, as a figure sees it.
struct Row {
    const Answer* of = nullptr;       ///< for a patient, the first photograph
    const Finding* finding = nullptr; ///< of the search that the rows are under, if any
    int patient = 0;
    int truth = 0;
    int predicted = 0;
    bool right = false;
    bool diseased = false;
    bool referred = false;
    bool turnable = false; ///< an attacker chooses `referred`, which shows the wrong choice for this photograph
    int worst = 0;         ///< the answer at the finding's worst case
    bool turns = false;    ///< whether that reverses `referred`
    double suspicion = undefined;
    double probability = undefined;
    double dice = undefined;

    const Item& item() const { return of->item; }
    bool searched() const { return finding != nullptr && finding->verdict != Verdict::wrong; }
};

/// Under a search, a figure is taken as photographed, at the worst case found, or by the estimated bound.
enum class Stage { clean, attacked, verified };

/// Some rows of a table of answers, which must outlive them.
struct Rows {
    Question question;
    std::vector<Row> all = {};

    /// Every photograph, whatever became of it.
    static Rows of(const AnswerTable& table);

    auto begin() const { return all.begin(); }
    auto end() const { return all.end(); }
    std::size_t size() const { return all.size(); }
    bool empty() const { return all.empty(); }

    Rows where(const std::function<bool(const Row&)>& keep) const;
    Rows with(Status status) const;
    /// The rows that have each value of a key. Those whose key is empty are in none.
    std::map<std::string, Rows> by(const std::function<std::string(const Row&)>& key) const;

    /// As taken, with the findings of one of the table's searches.
    Rows under(std::size_t search) const;
    /// A photograph that is wrong as taken is not searched. So it stays as it is under attack, and is never verified.
    Rows at(Stage stage) const;

    /// With two answers, "healthy" and "diseased".
    Rows by_health() const;
    /// One answer against the rest, as if it were the disease.
    Rows against(int answer) const;
    /// With the Dice of one structure of the masks.
    Rows of_structure(std::size_t structure) const;
    /// A patient is diseased if any photograph is, and referred if any is; the scores are those of the worse eye. An
    /// attacker has a diseased patient missed by turning every referred photograph, and a healthy one referred by any.
    Rows by_patient() const;

    /// One value for each row.
    template <class T, class Read> std::vector<T> column(const Read& read) const {
        std::vector<T> values(size());
        std::ranges::transform(all, values.begin(),
                               [&](const Row& row) { return static_cast<T>(std::invoke(read, row)); });
        return values;
    }
    std::vector<int> patients() const { return column<int>(&Row::patient); }
    std::size_t count(const std::function<bool(const Row&)>& holds) const { return std::ranges::count_if(all, holds); }
};

} // namespace fovea::results
