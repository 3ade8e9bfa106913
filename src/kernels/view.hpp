#pragma once

#include <cstdint>

namespace mogat::kernels {

// A row-major matrix that something else owns.
template <class T>
struct View {
  T* data = nullptr;
  std::int64_t rows = 0;
  std::int64_t width = 0;
  std::int64_t stride = width;  // 0 repeats one row

  T* operator[](std::int64_t row) const { return data + row * stride; }
  View slice(std::int64_t first, std::int64_t count) const {
    return {(*this)[first], count, width, stride};
  }
  operator View<const T>() const { return {data, rows, width, stride}; }
};
using Bf16 = std::uint16_t;  // the upper half of a float
using In = View<const float>;
using Out = View<float>;

// Row r reads row index[e] with weight[e], for offsets[r] <= e < offsets[r + 1].
// With no offsets, row r reads row r.
struct Links {
  const std::int32_t* offsets = nullptr;
  const std::int32_t* index = nullptr;
  const float* weight = nullptr;

  Links weighted(const float* weights) const { return {offsets, index, weights}; }
  // For links with one entry a row.
  std::int64_t only(std::int64_t row) const { return offsets != nullptr ? index[row] : row; }
};

}  // namespace mogat::kernels
