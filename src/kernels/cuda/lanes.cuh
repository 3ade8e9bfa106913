#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "kernels/cuda/queue.hpp"
#include "kernels/kernels.hpp"

#define MOGAT_INLINE __device__ __forceinline__
#define MOGAT_LANES
#define MOGAT_KERNEL(...) [=] __device__(__VA_ARGS__)
#define MOGAT_UNROLL _Pragma("unroll")

// The terms of kernels/rows/all-inl.hpp on a GPU: a thread for each cell, or a warp for a team.
namespace mogat::kernels::cuda {

using V = float;
using Words = std::uint32_t;
using Rounded = float;  // nothing is stored rounded
inline constexpr std::int64_t kRowsAtOnce = 8;

MOGAT_INLINE V all(float value) { return value; }
MOGAT_INLINE V select(bool where, V a, V b) { return where ? a : b; }
MOGAT_INLINE V greater(V a, V b) { return fmaxf(a, b); }
MOGAT_INLINE V lesser(V a, V b) { return fminf(a, b); }
MOGAT_INLINE V mul_add(V a, V b, V c) { return fmaf(a, b, c); }
MOGAT_INLINE V root(V x) { return sqrtf(x); }
MOGAT_INLINE V exp(V x) { return expf(x); }

MOGAT_INLINE Words all_words(std::uint32_t value) { return value; }
MOGAT_INLINE Words count_from(std::uint32_t first) { return first; }
template <int Bits>
MOGAT_INLINE Words shift_right(Words x) {
  return x >> Bits;
}
MOGAT_INLINE V to_real(Words x) { return static_cast<float>(x); }

MOGAT_INLINE void scatter(float* total, float value) { atomicAdd(total, value); }

struct Column {
  std::int64_t first;

  MOGAT_INLINE V operator()(const float* row) const { return row[first]; }
  MOGAT_INLINE void set(float* row, V value) const { row[first] = value; }
  MOGAT_INLINE void scatter(float* row, V value) const { cuda::scatter(row + first, value); }
};

// One thread's share of a row.
struct Row {
  Column at;
  V gathered = 0;

  MOGAT_INLINE bool leads() const { return at.first == 0; }
  MOGAT_INLINE void each(const auto& body) const { body(at); }
  MOGAT_INLINE void gather(const float* row, float weight) { gathered += weight * at(row); }
  MOGAT_INLINE void each_gathered(const auto& body) const { body(at, gathered); }
};

struct Team {
  static constexpr int kSize = 32;
  static constexpr unsigned kEveryone = ~0U;

  MOGAT_INLINE int member() const { return static_cast<int>(threadIdx.x % kSize); }
  MOGAT_INLINE bool leads() const { return member() == 0; }
  MOGAT_INLINE float total(float own) const {
    for (int gap = kSize / 2; gap > 0; gap /= 2) own += __shfl_xor_sync(kEveryone, own, gap);
    return own;
  }
  MOGAT_INLINE float highest(float own) const {
    for (int gap = kSize / 2; gap > 0; gap /= 2)
      own = fmaxf(own, __shfl_xor_sync(kEveryone, own, gap));
    return own;
  }
  MOGAT_INLINE float dot(const float* a, const float* b, std::int64_t width) const {
    float own = 0;
#pragma unroll 8
    for (std::int64_t i = member(); i < width; i += kSize) own += a[i] * b[i];
    return total(own);
  }
};

inline constexpr int kBlock = 256;

// A block is `kBlock / blockDim.x` rows of `blockDim.x` columns.
template <class Body>
__global__ void run_rows(std::int64_t rows, std::int64_t width, Body body) {
  const std::int64_t r = std::int64_t{blockIdx.x} * blockDim.y + threadIdx.y;
  if (r >= rows) return;
  for (std::int64_t c = blockIdx.y * blockDim.x + threadIdx.x; c < width;
       c += gridDim.y * blockDim.x) {
    Row row{{c}};
    body(r, row);
  }
}

template <class Body>
void for_rows(std::int64_t rows, std::int64_t width, Body body) {
  if (rows == 0) return;
  const auto across = std::min<std::int64_t>((width + 31) / 32 * 32, kBlock);
  const auto down = kBlock / across;
  const dim3 grid((rows + down - 1) / down,
                  std::min<std::int64_t>((width - 1) / across + 1, 65535));
  run_rows<<<grid, dim3(across, down), 0, queue()>>>(rows, width, body);
  check(cudaGetLastError());
}

template <class Body>
void for_cells(std::int64_t rows, std::int64_t width, Body body) {
  for_rows(rows, width, MOGAT_KERNEL(std::int64_t r, Row& row) { body(r, row.at); });
}

template <class Body>
void for_teams(std::int64_t count, Body body) {
  for_rows(count, Team::kSize, MOGAT_KERNEL(std::int64_t i, Row&) { body(i, Team{}); });
}

}  // namespace mogat::kernels::cuda
