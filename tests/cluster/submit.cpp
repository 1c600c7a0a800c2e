// `fovea submit` against a mock of Slurm. .ci/slurm.sh runs it against the real one.
#include "cluster.hpp"

#include <fmt/format.h>

using namespace harness;
namespace fs = std::filesystem;

TEST_CASE("submit sends an array and a merge that waits for it, which run the config as it was then") {
    const Cluster cluster;
    const Result result = cluster.submit({"task.to=10", "--at-once", "2", "--", "--time=10", "-c", "3"});
    CHECK(result.status == 0);
    CHECK(result.out == contains("submitted shards: 0-2 (job 1)\nsubmitted merge: job 2\n"));
    CHECK(cluster.calls() == contains("/out/slurm/shard-%a.log --time=10 -c 3 /"));
    CHECK(cluster.calls() == contains("/out/slurm/merge.log --time=10 -c 3 --dependency=afterany:1 /"));
    CHECK(read(cluster.slurm / "script-1").c_str() == contains("\n#SBATCH --array=0-2%2\n"));

    cluster.write("test.toml", "not a config");
    cluster.finish({"1_2", "1_0", "1_1", "2"});
    CHECK(cluster.summary()["sum"] == 55);
    CHECK(cluster.summary()["timing"]["threads"] == 3);
}

TEST_CASE("the merge job asks for no GPU, and takes options of its own") {
    const Cluster cluster;
    cluster.submit({"--merge-option=--partition=cpu", "--", "--gres=gpu:1", "-G", "2", "-p", "gpu", "--mem-per-gpu",
                    "8G", "-G1", "--time=10"});
    CHECK(cluster.calls() == contains("shard-%a.log --gres=gpu:1 -G 2 -p gpu --mem-per-gpu 8G -G1 --time=10 /"));
    CHECK(cluster.calls() == contains("merge.log -p gpu --time=10 --partition=cpu --dependency=afterany:1 /"));
}

TEST_CASE("more shards than the cluster's arrays hold are refused before anything is sent") {
    const Cluster cluster;
    const Result result = cluster.submit({}, "1002");
    CHECK(result.status == 2);
    CHECK(result.err == contains("MaxArraySize allows 1001 shards"));
    CHECK(cluster.queue().empty());
    CHECK(cluster.submit({"--dry-run"}, "1002").err == contains("MaxArraySize"));
}

TEST_CASE("submitting again sends only what is neither finished nor queued, and replaces the merge") {
    const Cluster cluster;
    cluster.submit();
    CHECK(cluster.submit().out == contains("queued or running shards: 0-2 (job 1)\nqueued or running merge: job 2\n"));
    CHECK(cluster.queue() == "1_0 1_1 1_2 2 ");

    cluster.write("brake", "");
    cluster.finish({"1_0"});
    CHECK(cluster.start("1_1") == 130);
    CHECK(cluster.submit().out ==
          contains("finished shards: 0\nqueued or running shards: 2 (job 1)\nsubmitted shards: 1 (job 3)\n"));
    CHECK(cluster.queue() == "1_2 3_1 4 ");
    CHECK(cluster.calls() == contains("--dependency=afterany:1:2:3 "));

    cluster.finish({"1_2"});
    CHECK(cluster.start("3_1") == 130);
    CHECK(cluster.start("4") == 2);
    CHECK(read(cluster.slurm / "log").c_str() == contains("unfinished among the 3 shards: 1,"));
    fs::remove(cluster / "brake");
    cluster.submit();
    cluster.finish({"5_1", "6"});
    CHECK(cluster.summary()["sum"] == 28);

    CHECK(cluster.submit().out == contains("nothing to submit"));
    fs::remove_all(cluster / "out/shards");
    CHECK(cluster.submit({"require={figure='sum',min=29}"}).status == 3);
    CHECK(cluster.queue() == "");
}

TEST_CASE("the merge is sent alone if only it is left, and applies the latest gates") {
    const Cluster cluster;
    cluster.submit();
    cluster.finish({"1_0", "1_1", "1_2"});
    cluster.submit({"require={figure='sum',min=29}"});
    CHECK(cluster.queue() == "3 ");
    CHECK(cluster.start("3") == 3);
}

TEST_CASE("a task that cannot be split is submitted as one shard") {
    const Cluster cluster;
    CHECK(cluster.submit({"task={type='count'}"}, "1").status == 0);
    cluster.finish({"1_0", "2"});
    CHECK(cluster.summary()["sum"] == 6);
}

TEST_CASE("users' text stays text in the scripts, and --plugin-dir is kept") {
    Cluster cluster;
    cluster.out = "it's 100% $HOME `pwd` \"a\" *;\tb";
    fs::create_directory(cluster / "my plugins");
    fs::copy(build_path("tests/lib/fixture-parts.so"), cluster / "my plugins");
    fs::copy(build_path("tests/lib/fixture-parts.json"), cluster / "my plugins");
    const std::string text = "$(echo no) `echo no` '\\\nEND OF CONFIG\n#SBATCH --array=9";
    cluster.write("test.toml", "task.type = 'parts'\ntask.text = '''" + text + "'''");
    CHECK(cluster.submit({"--plugin-dir", "my plugins"}).status == 0);
    CHECK(cluster.calls() == contains("100%% $HOME"));
    CHECK(read(cluster.slurm / "script-1").c_str() == contains("/my plugins' "));
    CHECK(cluster.submit({"--plugin-dir", "my plugins"}).out == contains("queued or running merge"));
    cluster.finish({"1_0", "1_1", "1_2", "2"});
    CHECK(cluster.summary()["text"] == text);
}

TEST_CASE("a dry run prints a script that works, and writes nothing") {
    const Cluster cluster;
    const Result result = cluster.submit({"--dry-run", "--", "--comment=a\nb"});
    CHECK(result.status == 0);
    CHECK(result.out == contains("#SBATCH --array=0-2\n"));
    CHECK(result.out == contains(R"('--comment=a'$'\x0a''b' --dependency=afterany:)"));
    CHECK_FALSE(fs::exists(cluster / "out"));
    CHECK_FALSE(fs::exists(cluster.slurm / "calls"));

    cluster.slurm.write("script-1", result.out.c_str());
    cluster.finish({"1_1"});
    CHECK(read_json(cluster / "out/shards/1/summary.json")["sum"] == 7);
    CHECK(cluster.submit({"--dry-run"}).out == contains("#SBATCH --array=0,2\n"));
}

TEST_CASE("bad input is refused before anything is sent") {
    const Cluster cluster;
    const auto refused = [&](const Words& more, const std::string& shards = "3") {
        const Result result = cluster.submit(more, shards);
        CHECK(result.status == 2);
        return result.err;
    };
    CHECK(refused({"task.too=1"}) == contains("has no parameter \"too\""));
    CHECK(refused({"task.input=absent"}) == contains("the input is missing"));
    CHECK(refused({"task={type='count'}"}) == contains("cannot be split"));
    CHECK(refused({}, "0") == contains("needs --shards N"));
    CHECK(refused({"--time=10"}) == contains("go after --"));
    CHECK(refused({"--", "--array=0-9"}) == contains("--shards makes the array"));
    CHECK_FALSE(fs::exists(cluster / "out"));
    CHECK(cluster.submit({"task.input=absent", "--no-data", "--dry-run"}).status == 0);
    cluster.write("out/summary.json", "mine");
    CHECK(refused({}) == contains("Fovea did not write it"));
    fs::remove(cluster / "out/summary.json");
    CHECK(cluster.queue() == "");

    const Result rejected = cluster.submit({"task.to=5", "--", "--partition=none"}, "2");
    CHECK(rejected.status == 1);
    CHECK(rejected.err == contains("invalid partition"));
    CHECK(cluster.submit().status == 0);
    CHECK(refused({"task.to=8"}) == contains("job 1 is at work on another config"));
    CHECK(refused({}, "4") == contains("--shards was 3 and is now 4"));
    cluster.finish({"1_0", "1_1", "1_2"});
    CHECK(refused({"task.to=8"}) == contains("task.to was 7 and is now 8"));
    CHECK(refused({}, "2") == contains("holds shard 0/3, not shard 0/2"));
    CHECK(cluster.queue() == "2 ");
}

TEST_CASE("without Slurm, submit says what to use instead") {
    const Cluster cluster;
    const Result result = run_fovea(cluster, {"submit", "test.toml", "--shards", "2", "--out", "out"},
                                    {"PATH=" + cluster.folder().string()});
    CHECK(result.status == 2);
    CHECK(result.err == contains("without Slurm, use `fovea run --shard`"));
}

TEST_CASE("the commands of the manual's page run") {
    const Cluster cluster;
    fs::copy(cluster / "test.toml", cluster / "experiment.toml");
    fs::copy(source_path("docs/clusters.md"), cluster.folder());
    REQUIRE(cluster.shell("grep '^fovea ' clusters.md | bash -e >printed 2>&1") == 0);
    CHECK(read(cluster / "printed").c_str() == contains("submitted shards: 0-49"));
    CHECK(read_json(cluster / "runs/experiment/summary.json")["sum"] == 28);
}
