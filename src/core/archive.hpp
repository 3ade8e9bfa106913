#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/error.hpp"

// Binary form of datasets and weights. It is ours because the training engine must build with
// LibTorch alone. A struct lists its fields once, for both directions:
//   static void fields(auto& self, auto& archive) { archive(self.name, self.values); }
namespace mogat {

static_assert(std::endian::native == std::endian::little);

// Types that are stored as their bytes. Padding would make equal values differ.
template <class T>
concept Plain = std::is_floating_point_v<T> || (std::has_unique_object_representations_v<T> &&
                                                !std::is_pointer_v<T> && !std::is_same_v<T, bool>);

class Writer {
 public:
  template <class... T>
  void operator()(const T&... values) {
    (put(values), ...);
  }
  std::string take() && { return std::move(bytes_); }

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (requires { T::fields(value, *this); }) {
      T::fields(value, *this);
    } else if constexpr (requires { value.size(); }) {
      put(static_cast<std::uint64_t>(value.size()));
      if constexpr (Plain<typename T::value_type>) {
        bytes_.append(reinterpret_cast<const char*>(value.data()),
                      value.size() * sizeof(typename T::value_type));
      } else {
        for (const auto& item : value) put(item);
      }
    } else {
      static_assert(Plain<T>);
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
  }

  std::string bytes_;
};

// Throws InputError rather than read past the end.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <class... T>
  void operator()(T&... values) {
    (get(values), ...);
  }
  bool done() const { return rest_.empty(); }

 private:
  template <class T>
  void get(T& value) {
    if constexpr (requires { T::fields(value, *this); }) {
      T::fields(value, *this);
    } else if constexpr (requires { value.size(); }) {
      std::uint64_t size = 0;
      get(size);
      value.clear();
      if constexpr (Plain<typename T::value_type>) {
        const char* source = advance(size, sizeof(typename T::value_type));
        value.resize(size);
        if (size > 0) std::memcpy(value.data(), source, size * sizeof(typename T::value_type));
      } else {
        // Grown an item at a time, so that a damaged size cannot claim the machine's memory.
        while (value.size() < size) get(value.emplace_back());
      }
    } else {
      static_assert(Plain<T>);
      std::memcpy(&value, advance(1, sizeof value), sizeof value);
    }
  }

  const char* advance(std::uint64_t count, std::size_t item_size) {
    if (count > rest_.size() / item_size) throw InputError("the data ends too early");
    const char* start = rest_.data();
    rest_.remove_prefix(count * item_size);
    return start;
  }

  std::string_view rest_;
};

template <class T>
std::string to_bytes(const T& value) {
  Writer writer;
  writer(value);
  return std::move(writer).take();
}

template <class T>
T from_bytes(std::string_view bytes) {
  T value{};
  Reader reader(bytes);
  reader(value);
  if (!reader.done()) throw InputError("the data goes on past its end");
  return value;
}

}  // namespace mogat
