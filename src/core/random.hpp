#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace mogat {

// SplitMix64's output function: a bijection that spreads every input bit over the result.
constexpr std::uint64_t mix(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

inline constexpr std::uint64_t kGoldenGamma = 0x9e3779b97f4a7c15;

// An independent seed for each key: derive_seed(study, "esol", "mogat", split, trial).
constexpr std::uint64_t derive_seed(std::uint64_t seed, std::uint64_t part) {
  return mix(mix(seed + kGoldenGamma) + part);
}
constexpr std::uint64_t derive_seed(std::uint64_t seed, std::string_view part) {
  for (const char letter : part) seed = derive_seed(seed, static_cast<unsigned char>(letter));
  return derive_seed(seed, part.size());
}
template <class First, class Second, class... Rest>
constexpr std::uint64_t derive_seed(std::uint64_t seed, const First& first, const Second& second,
                                    const Rest&... rest) {
  return derive_seed(derive_seed(seed, first), second, rest...);
}

// The standard distributions differ between standard libraries, and a seed must mean the same
// splits and configurations everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(mix(seed)) {}

  std::uint64_t bits() { return mix(state_ += kGoldenGamma); }
  // In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  // In [0, n).
  std::uint64_t below(std::uint64_t n) { return bits() % n; }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (auto n = items.size(); n > 1; --n) std::swap(items[n - 1], items[below(n)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace mogat
