#include <c10/cuda/CUDAFunctions.h>
#include <c10/cuda/CUDAStream.h>
#include <nccl.h>

#include <exception>
#include <stdexcept>

#include "train/gpu.hpp"

namespace mogat::train {
namespace {

void check(ncclResult_t result) {
  if (result == ncclSuccess) return;
  throw std::runtime_error(std::string("NCCL: ") + ncclGetErrorString(result) +
                           "; set NCCL_DEBUG=WARN to see why");
}

class NcclGroup : public Group {
 public:
  NcclGroup(int gpu, int rank, int size, const Broadcast& broadcast) : rank_(rank), size_(size) {
    // A communicator belongs to the device that is current when it is made.
    C10_CUDA_CHECK(cudaSetDevice(gpu));
    ncclUniqueId id{};
    if (rank == 0) check(ncclGetUniqueId(&id));
    broadcast(id.internal);
    check(ncclCommInitRank(&communicator_, size, id, rank));
    cudaGetLastError();  // clears any that NCCL met and ignored, which LibTorch would report
  }
  NcclGroup(const NcclGroup&) = delete;
  NcclGroup& operator=(const NcclGroup&) = delete;
  // A rank that has failed must not wait for the others.
  ~NcclGroup() override {
    std::uncaught_exceptions() > 0 ? ncclCommAbort(communicator_) : ncclCommDestroy(communicator_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  // On the trial's own stream, so it is in order with the work on either side.
  void sum(float* values, std::size_t count) override {
    check(ncclAllReduce(values, values, count, ncclFloat, ncclSum, communicator_,
                        c10::cuda::getCurrentCUDAStream()));
  }

 private:
  int rank_;
  int size_;
  ncclComm_t communicator_ = nullptr;
};

}  // namespace

std::unique_ptr<Group> join_nccl(int gpu, int rank, int size, const Broadcast& broadcast) {
  return std::make_unique<NcclGroup>(gpu, rank, size, broadcast);
}

}  // namespace mogat::train
