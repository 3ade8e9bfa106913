#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/random.hpp"

namespace mogat {

// Numbers distinct keys from 0, in order of arrival. Whole keys are compared, so ids are exact.
// Keys lie end to end in one array: a map of vectors would allocate for each of millions.
class Interner {
 public:
  using Key = std::span<const std::int32_t>;

  std::int32_t intern(Key key) {
    if (2 * starts_.size() > slots_.size()) grow();
    auto& slot = find(key);
    if (slot == kEmpty) {
      slot = size();
      words_.insert(words_.end(), key.begin(), key.end());
      starts_.push_back(words_.size());
    }
    return slot;
  }

 private:
  static constexpr std::int32_t kEmpty = -1;

  std::int32_t size() const { return static_cast<std::int32_t>(starts_.size()) - 1; }
  Key key_of(std::int32_t id) const {
    return {words_.data() + starts_[id], words_.data() + starts_[id + 1]};
  }

  std::int32_t& find(Key key) {
    std::uint64_t hash = 0;
    for (const auto word : key) hash = (hash + static_cast<std::uint32_t>(word) + 1) * kGoldenGamma;
    for (hash = mix(hash);; ++hash) {
      auto& slot = slots_[hash & (slots_.size() - 1)];
      if (slot == kEmpty || std::ranges::equal(key_of(slot), key)) return slot;
    }
  }

  void grow() {
    slots_.assign(std::max<std::size_t>(256, 4 * slots_.size()), kEmpty);
    for (std::int32_t id = 0; id < size(); ++id) find(key_of(id)) = id;
  }

  std::vector<std::int32_t> slots_;
  std::vector<std::int32_t> words_;
  std::vector<std::size_t> starts_ = {0};
};

}  // namespace mogat
