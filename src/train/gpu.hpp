#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "core/group.hpp"

// All that calls CUDA or NCCL, besides find_gpus. It is in cuda/, or else in no_gpu.cpp.
namespace mogat::train {

struct Device;

// Each thread has a stream of its own, so that trials overlap.
Device open_gpu(int index);
std::map<std::string, std::string> gpu_library_versions();

// Overwrites the bytes with those of rank 0.
using Broadcast = std::function<void(std::span<char> bytes)>;
// Every rank calls it at once, each with a GPU of its own.
std::unique_ptr<Group> join_nccl(int gpu, int rank, int size, const Broadcast& broadcast);

}  // namespace mogat::train
