#include <fovea/dataset.hpp>
#include <fovea/task.hpp>

#include <set>

/// Counts a dataset's images and patients by label.
///
/// `run` does the work and keeps it in records; `summarise` derives every result from those alone. Fovea can then
/// resume an interrupted run, and merge shards.
class MyPlugin {
public:
    struct Options {
        fovea::Value data;
    };

    /// The keys that this task reads. A top-level one is a section of its own, here [data], and not a key of [task].
    static void declare(fovea::Params<Options>& params) {
        params.about("Counts images and patients by label");
        params.plugin("data", &Options::data, "dataset", "What to count").top_level().required();
        params.figures({"images"});
        params.shardable();
    }

    MyPlugin(Options options, fovea::Host host) : options_(std::move(options)), host_(host) {}

    /// Creates the plugins that the task needs, and says what would run. `fovea check` stops after this.
    std::vector<std::string> prepare() {
        for (const std::string key : {"sample", "split", "label_map"})
            if (options_.data.has(key))
                throw fovea::InputError("this task counts the data as it is listed\nleave out data." + key);
        items_ = fovea::Dataset(host_, options_.data).list();
        return {"images: " + std::to_string(items_.size())};
    }

    /// Appends a record for each piece of work that falls to this shard and has none yet.
    void run(fovea::Run run) const {
        for (std::size_t index = 0; index < items_.size(); ++index) {
            host_.throw_if_cancelled();
            const std::string key = "image/" + items_[index].name;
            if (run.owns(index) && run.find(key).is_null()) run.append(key, items_[index]);
            host_.progress("images", index + 1, items_.size());
        }
    }

    /// The figures go to summary.json, the blocks (see <fovea/blocks.hpp>) to the report, the table to the terminal.
    fovea::Summary summarise(fovea::Run run) const {
        std::vector<fovea::Item> items;
        run.each("image/", [&](const fovea::Value& record) { items.push_back(record.as<fovea::Item>()); });
        const fovea::blocks::Table table = count(items);
        return {.title = "Images and patients",
                .figures = fovea::Value::table({{"images", items.size()}}),
                .blocks = {table},
                .table = table};
    }

    static fovea::blocks::Table count(const std::vector<fovea::Item>& items) {
        std::map<std::string, int> images;
        std::map<std::string, std::set<std::string>> patients;
        for (const fovea::Item& item : items) {
            ++images[item.label];
            patients[item.label].insert(item.group.empty() ? item.name : item.source + '/' + item.group);
        }
        fovea::blocks::Table table{.columns = {{"label"}, {"images", "integer"}, {"patients", "integer"}}};
        for (const auto& [label, number] : images) table.rows.push_back({label, number, patients[label].size()});
        return table;
    }

private:
    Options options_;
    fovea::Host host_;
    std::vector<fovea::Item> items_;
};

FOVEA_TASK(MyPlugin, "my-plugin")
