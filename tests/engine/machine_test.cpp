#include "core/machine.hpp"

#include <barrier>
#include <fstream>
#include <future>
#include <map>

#include "core/interruption.hpp"
#include "engine/threads.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

Quota quota_with(const std::map<std::string, std::string>& files) {
  const std::filesystem::path root =
      testing::TempDir() + "entrosim-quota-" + std::to_string(getpid());
  for (const auto& [path, text] : files) {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text;
  }
  const Quota quota = Quota::read(root);
  std::filesystem::remove_all(root);
  return quota;
}

TEST(Quota, ComesFromEitherVersionOfControlGroups) {
  const Quota first = quota_with(
      {{"proc/self/cgroup", "5:memory:/slurm/job_7\n3:cpu,cpuacct:/docker/abc\n"},
       {"sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "9223372036854771712\n"},
       {"sys/fs/cgroup/memory/slurm/memory.limit_in_bytes", "2000000000\n"},
       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "150000\n"},
       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}});
  EXPECT_EQ(first.bytes, 2e9);
  EXPECT_EQ(first.cpus, 1.5);
  const Quota second = quota_with({{"proc/self/cgroup", "0::/a/b\n"},
                                   {"sys/fs/cgroup/a/b/memory.max", "max\n"},
                                   {"sys/fs/cgroup/a/b/cpu.max", "max 100000\n"},
                                   {"sys/fs/cgroup/a/cpu.max", "400000 100000\n"}});
  EXPECT_EQ(second.bytes, infinity);
  EXPECT_EQ(second.cpus, 4);
}

// Each body waits for all the others, so with too few threads the test does not end.
TEST(Threads, EachArenaHasItsOwn) {
  const Threads one(1);
  const Threads four(4);
  for (int round = 0; round < 3; ++round) {
    std::barrier all(4);
    four.for_each(4, [&](std::size_t /*index*/) { all.arrive_and_wait(); });
    std::this_thread::sleep_for(std::chrono::milliseconds(30));  // the helpers fall asleep
  }
}

TEST(Threads, AnInterruptionReachesThem) {
  const Interruption interruption;
  const Threads two(2);
  std::barrier both(2);
  EXPECT_THROW(two.for_each(2,
                            [&](std::size_t /*index*/) {
                              both.arrive_and_wait();
                              interruption.request();
                              while (true) check_interruption();
                            }),
               Interrupted);
}

}  // namespace
}  // namespace entrosim::test
