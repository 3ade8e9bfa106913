#include "train/placement.hpp"

#include <ATen/ops/empty.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <thread>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "train/sharing.hpp"

namespace mogat::train {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Gpus gpus(int count) { return {std::vector<Gpu>(count), "no driver"}; }
Environment under_mpirun(int rank) {
  return {{"OMPI_COMM_WORLD_LOCAL_RANK", std::to_string(rank)},
          {"SLURM_LOCALID", "0"},
          {"SLURM_GPUS_PER_TASK", "1"}};
}

TEST(Placement, AutoGivesEachGpuOneRankAndTheRestTheirCores) {
  EXPECT_EQ(place("auto", gpus(0), {}), "cpu");
  EXPECT_EQ(place("auto", gpus(2), {}), "cuda:0");
  EXPECT_EQ(place("auto", gpus(2), under_mpirun(1)), "cuda:1");
  EXPECT_EQ(place("auto", gpus(2), under_mpirun(2)), "cpu");
  EXPECT_EQ(place("cpu", gpus(2), {}), "cpu");
}

TEST(Placement, CudaSpreadsAllRanksOverTheGpus) {
  EXPECT_EQ(place("cuda", gpus(2), under_mpirun(5)), "cuda:1");
  EXPECT_EQ(place("cuda", gpus(4), {{"MPI_LOCALRANKID", "6"}}), "cuda:2");
}

TEST(Placement, ATaskThatSrunBoundUsesTheGpuThatItSees) {
  EXPECT_EQ(place("auto", gpus(4), {{"SLURM_LOCALID", "3"}}), "cuda:3");
  EXPECT_EQ(place("auto", gpus(1), {{"SLURM_LOCALID", "3"}, {"SLURM_GPUS_PER_TASK", "1"}}),
            "cuda:0");
  EXPECT_EQ(place("auto", gpus(1), {{"SLURM_LOCALID", "3"}, {"SLURM_TRES_PER_TASK", "gres/gpu=1"}}),
            "cuda:0");
}

TEST(Placement, CudaWithoutAGpuSaysWhy) {
  EXPECT_THAT([] { place("cuda", gpus(0), {{"CUDA_VISIBLE_DEVICES", ""}}); },
              ThrowsMessage<InputError>(HasSubstr("no driver; CUDA_VISIBLE_DEVICES is \"\"")));
  EXPECT_THAT([] { place("gpu", gpus(1), {}); },
              ThrowsMessage<InputError>(HasSubstr("auto, cpu, cuda")));
}

TEST(Placement, NcclNeedsAGpuForEachRank) {
  EXPECT_FALSE(all_on_own_gpus({"", ""}));
  EXPECT_TRUE(all_on_own_gpus({"a", "b"}));
  EXPECT_THAT([] { all_on_own_gpus({"a", "b", "b"}); },
              ThrowsMessage<InputError>(HasSubstr("ranks 1 and 2")));
  EXPECT_THROW(all_on_own_gpus({"a", ""}), InputError);
}

TEST(SharedDevice, ATrialThatRunsOutOfMemoryRunsAgainAlone) {
  std::latch all_started(3);
  std::atomic<int> running = 0;
  std::vector<int> company;
  parallel_for(3, 3, [&](std::size_t trial) {
    share_device("crowded", [&] {
      if (trial == 0) company.push_back(running);
      if (trial == 0 && company.size() == 2) return;
      running += trial > 0 ? 1 : 0;
      all_started.arrive_and_wait();
      if (trial == 0) throw std::bad_alloc();
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      --running;
    });
  });
  EXPECT_THAT(company, testing::ElementsAre(testing::_, 0));
}

TEST(SharedDevice, ATrialThatFitsNowhereFails) {
  EXPECT_THAT([] { share_device("small", [] { at::empty({1L << 50}); }); },
              ThrowsMessage<TrialError>(HasSubstr("out of memory on small")));
}

TEST(SharedDevice, ABrokenGpuEndsItsRankRatherThanFailEveryTrial) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto broken = [] { TORCH_CHECK(false, "CUDA error: an illegal memory access"); };
  EXPECT_EXIT(share_device("cuda:0", broken), testing::ExitedWithCode(1), "cuda:0 failed: CUDA");
  EXPECT_THROW(share_device("cpu", broken), c10::Error);
}

}  // namespace
}  // namespace mogat::train
