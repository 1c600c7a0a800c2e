#include "kernel/tools/cluster/job_scripts.hpp"

#include "kernel/core/config/toml.hpp"
#include "kernel/core/store/shard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace fovea::kernel {
namespace fs = std::filesystem;
namespace {

bool is_plain(unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-./=:,%+").find(static_cast<char>(c)) != std::string_view::npos;
}

bool is_control(unsigned char c) {
    return std::iscntrl(c) != 0;
}

/// sbatch's directives have no quoting to rely on, so the name keeps only plain characters.
std::string job_name(const Order& order) {
    std::string name = order.out.filename().string().substr(0, 40);
    std::ranges::replace_if(name, std::not_fn(is_plain), '_');
    return name;
}

/// `arguments` are already quoted. The command reads the config from standard input; no line of TOML can end that.
std::string fovea_command(const Order& order, const std::string& arguments) {
    std::string command = shell_word(fs::read_symlink("/proc/self/exe").string()) + ' ' + arguments;
    for (const fs::path& folder : order.plugin_dirs) command += " \\\n    --plugin-dir " + shell_word(folder.string());
    return fmt::format("exec {} \\\n    --threads \"{}\" <<'END OF CONFIG'\n{}END OF CONFIG\n", command,
                       "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}", write_toml(order.config.document));
}

} // namespace

std::string shards_script(const Order& order, const std::vector<int>& indices) {
    const std::string arguments =
        fmt::format("run /dev/stdin --shard \"$SLURM_ARRAY_TASK_ID/{}\" \\\n    --out {}\"$SLURM_ARRAY_TASK_ID\"",
                    order.shards, shell_word((shards_folder(order.out) / "").string()));
    return fmt::format("#!/usr/bin/env bash\n#SBATCH --job-name=fovea-{}\n#SBATCH --array={}{}\n"
                       "#SBATCH --open-mode=append\n{}",
                       job_name(order), ranges_text(indices),
                       order.at_once > 0 ? fmt::format("%{}", order.at_once) : "", fovea_command(order, arguments));
}

std::string merge_script(const Order& order) {
    const std::string arguments = fmt::format("merge {}{{0..{}}} \\\n    --config /dev/stdin --out {}",
                                              shell_word((shards_folder(order.out) / "").string()), order.shards - 1,
                                              shell_word(order.out.string()));
    return fmt::format("#!/usr/bin/env bash\n#SBATCH --job-name=fovea-merge-{}\n#SBATCH --open-mode=append\n{}",
                       job_name(order), fovea_command(order, arguments));
}

std::string shell_word(std::string_view text) {
    if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
    std::string word = "'";
    for (const char c : text) {
        if (c == '\'') word += R"('\'')";
        else if (is_control(c)) word += fmt::format(R"('$'\x{:02x}'')", int{c});
        else word += c;
    }
    return word + '\'';
}

} // namespace fovea::kernel
