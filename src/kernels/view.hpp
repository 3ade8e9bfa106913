#pragma once

#include <concepts>
#include <cstdint>

namespace mogat::kernels {

// A row-major matrix that something else owns.
template <class T>
struct View {
  T* data = nullptr;
  std::int64_t rows = 0;
  std::int64_t width = 0;
  std::int64_t stride = width;  // 0 repeats one row

  constexpr T* operator[](std::int64_t row) const { return data + row * stride; }
  constexpr View slice(std::int64_t first, std::int64_t count) const {
    return {(*this)[first], count, width, stride};
  }
  constexpr View columns(std::int64_t first, std::int64_t count) const {
    return {data + first, rows, count, stride};
  }
  template <std::same_as<const T> Constant>
  constexpr operator View<Constant>() const {
    return {data, rows, width, stride};
  }
};
using Bf16 = std::uint16_t;  // the upper half of a float
using In = View<const float>;
using Out = View<float>;

// A view of floats or of Bf16, as products read and write it.
struct Matrix {
  void* data = nullptr;
  std::int64_t rows = 0;
  std::int64_t width = 0;
  std::int64_t stride = width;
  bool rounded = false;

  static constexpr Matrix of(Out x) { return {x.data, x.rows, x.width, x.stride}; }
  template <class T>
  constexpr View<T> view() const {
    return {static_cast<T*>(data), rows, width, stride};
  }
  constexpr Matrix columns(std::int64_t first, std::int64_t count) const {
    void* start =
        rounded ? static_cast<void*>(view<Bf16>().data + first) : view<float>().data + first;
    return {start, rows, count, stride, rounded};
  }
};

// Row r reads row index[e] with weight[e], for offsets[r] <= e < offsets[r + 1], and owner[e] is
// then r. With no offsets, row r reads row r.
struct Links {
  const std::int32_t* offsets = nullptr;
  const std::int32_t* owner = nullptr;
  const std::int32_t* index = nullptr;
  const float* weight = nullptr;
  std::int64_t rows = 0;
  std::int64_t entries = 0;  // with the padding

  constexpr Links weighted(const float* weights) const {
    return {offsets, owner, index, weights, rows, entries};
  }
  // For links with one entry a row.
  constexpr std::int64_t only(std::int64_t row) const {
    return offsets != nullptr ? index[row] : row;
  }
};

}  // namespace mogat::kernels
