// Matrix products in 16-bit integers, which AVX2 multiplies at twice the rate of floats. oneDNN has
// none, and MKL's ran at 40% of oneDNN's fp32 on an EPYC.
//
// A *line* is a row of a or a column of b. Each is scaled to a length of 2^15 and rounded, which
// errs less than bf16 does. By Cauchy-Schwarz no sum of products can then overflow 32 bits.
// kernels.cpp includes this inside a namespace, once for each instruction set.

using Ints = hn::RebindToSigned<Floats>;
using Shorts = hn::Repartition<std::int16_t, Floats>;

// The sums of a tile stay in registers.
inline constexpr std::int64_t kTileRows = 3;
inline constexpr std::int64_t kTileVectors = 3;
inline constexpr std::int64_t kPanel = kTileVectors * kLanes;
// A block of each operand stays in the second-level cache.
inline constexpr std::int64_t kBlockRows = 96;
inline constexpr std::int64_t kBlockDepth = 320;

constexpr std::int64_t parts_of(std::int64_t count, std::int64_t size) {
  return (count + size - 1) / size;
}

// Rounded lines, as words of two successive values. The words of `abreast` lines alternate.
class Lines {
 public:
  // The lines are the rows of x.
  void round_rows(In x, std::int64_t abreast) {
    make_room(x.rows, x.width, abreast);
    for (std::int64_t r = 0; r < x.rows; ++r) units_[r] = dot(x[r], x[r], x.width);
    squares_to_units();
    for (std::int64_t r = 0; r < x.rows; ++r) {
      auto* const words = abreast == 1 ? line(r) : spare_.data();
      const V factor = all(1 / units_[r]);
      for_columns(x.width, [&](auto at) MOGAT_LANES {
        const hn::Rebind<std::int16_t, Floats> shorts;
        hn::StoreU(hn::DemoteTo(shorts, hn::NearestInt(at(x[r]) * factor)), shorts,
                   reinterpret_cast<std::int16_t*>(words) + at.first);
      });
      if (abreast == 1) continue;
      auto* const spread = line(r);
      for (std::int64_t w = 0; w < words_a_line_; ++w) spread[w * abreast] = words[w];
    }
  }

  // The lines are the columns of x.
  void round_columns(In x) {
    make_room(x.width, x.rows, kPanel);
    add_down(x.rows, x.width, units_.data(),
             [=](std::int64_t r, auto at) MOGAT_LANES { return at(x[r]) * at(x[r]); });
    squares_to_units();
    for_columns(x.width, [&](auto at) MOGAT_LANES {
      const V factor = all(1) / at(units_.data());
      auto* const words = line(at.first);
      for (std::int64_t r = 0; r < x.rows; r += 2) {
        const auto low = hn::NearestInt(at(x[r]) * factor) & hn::Set(Ints{}, 0xffff);
        const auto high = hn::NearestInt(r + 1 < x.rows ? at(x[r + 1]) * factor : all(0));
        hn::StoreU(low | hn::ShiftLeft<16>(high), Ints{}, words + r / 2 * kPanel);
      }
    });
  }

  std::int32_t* line(std::int64_t index) const {
    if (abreast_ == 1) return words_.get() + index * words_a_line_;
    return words_.get() + index / kPanel * kPanel * words_a_line_ + index % kPanel;
  }
  std::int64_t abreast() const { return abreast_; }
  std::int64_t words_a_line() const { return words_a_line_; }
  // What 1 stands for in each line.
  const float* units() const { return units_.data(); }

 private:
  // Whole tiles and vectors are read and written, so there is room past the last line.
  void make_room(std::int64_t lines, std::int64_t depth, std::int64_t abreast) {
    abreast_ = abreast;
    words_a_line_ = parts_of(depth, 2);
    units_.assign(parts_of(lines, kPanel) * kPanel, 0);
    const auto words = units_.size() * words_a_line_ + kLanes;
    if (words <= capacity_) return;
    words_ = hwy::AllocateAligned<std::int32_t>(words);
    if (!words_) throw std::bad_alloc();
    std::fill_n(words_.get(), capacity_ = words, 0);
  }

  // The addend makes up for squares that underflow.
  void squares_to_units() {
    for_columns(std::ssize(units_), [&](auto at) MOGAT_LANES {
      at.set(units_.data(), root(at(units_.data()) + all(1e-33F)) * all(1.0F / 32767));
    });
  }

  hwy::AlignedFreeUniquePtr<std::int32_t[]> words_;  // NOLINT(*-avoid-c-arrays)
  std::size_t capacity_ = 0;
  std::vector<float> units_;
  std::array<std::int32_t, kBlockDepth / 2 + kLanes> spare_{};
  std::int64_t abreast_ = 1;
  std::int64_t words_a_line_ = 0;
};

// c = start + a b, for kTileRows rows from `row` and a panel's first vectors from `column`.
template <std::int64_t Vectors>
HWY_INLINE void multiply_tile(const Lines& a, const Lines& b, std::int64_t row, std::int64_t column,
                              In start, Out c) {
  std::array<std::array<hn::Vec<Ints>, Vectors>, kTileRows> sums;
  MOGAT_UNROLL
  for (auto& of_row : sums) {
    MOGAT_UNROLL
    for (auto& sum : of_row) sum = hn::Zero(Ints{});
  }
  const std::int32_t* left = a.line(row);
  const std::int32_t* right = b.line(column);
  const auto next_row = a.line(row + 1) - left;
  const auto step = a.abreast();
  for (auto w = b.words_a_line(); w > 0; --w, left += step, right += kPanel) {
    MOGAT_UNROLL
    for (std::int64_t i = 0; i < kTileRows; ++i) {
      const auto pair = hn::BitCast(Shorts{}, hn::Set(Ints{}, left[i * next_row]));
      MOGAT_UNROLL
      for (std::int64_t j = 0; j < Vectors; ++j) {
        const auto pairs = hn::BitCast(Shorts{}, hn::Load(Ints{}, right + j * kLanes));
        sums[i][j] += hn::WidenMulPairwiseAdd(Ints{}, pair, pairs);
      }
    }
  }

  MOGAT_UNROLL
  for (std::int64_t j = 0; j < Vectors; ++j) {
    const auto first = column + j * kLanes;
    const V units = hn::LoadU(Floats{}, b.units() + first);
    const auto finish = [&](auto at) MOGAT_LANES {
      MOGAT_UNROLL
      for (std::int64_t i = 0; i < kTileRows; ++i) {
        if (row + i == c.rows) break;
        const V sum = hn::ConvertTo(Floats{}, sums[i][j]) * units * all(a.units()[row + i]);
        at.set(c[row + i], start.data != nullptr ? sum + at(start[row + i]) : sum);
      }
    };
    const auto count = static_cast<std::size_t>(c.width - first);
    count >= kLanes ? finish(Columns<true>{first}) : finish(Columns<false>{first, count});
  }
}

inline void multiply_block(const Lines& a, const Lines& b, In start, Out c) {
  for (std::int64_t row = 0; row < c.rows; row += kTileRows) {
    std::int64_t column = 0;
    for (; c.width - column > kPanel - kLanes; column += kPanel) {
      multiply_tile<kTileVectors>(a, b, row, column, start, c);
    }
    if (c.width - column > kLanes) {
      multiply_tile<2>(a, b, row, column, start, c);
    } else if (c.width > column) {
      multiply_tile<1>(a, b, row, column, start, c);
    }
  }
}

inline void multiply_in_int16(const Product& product) {
  thread_local Lines left;
  thread_local Lines right;
  const auto a = product.a.view<const float>();
  const auto b = product.b.view<const float>();
  const auto c = product.c.view<float>();
  const auto blocks = parts_of(product.depth(), kBlockDepth);
  for (std::int64_t block = 0; block < blocks; ++block) {
    const auto first = product.depth() * block / blocks;
    const auto depth = product.depth() * (block + 1) / blocks - first;
    product.transpose_b ? right.round_rows(b.columns(first, depth), kPanel)
                        : right.round_columns(b.slice(first, depth));
    for (std::int64_t row = 0; row < c.rows; row += kBlockRows) {
      const auto part = c.slice(row, std::min(kBlockRows, c.rows - row));
      product.transpose_a ? left.round_columns(a.slice(first, depth).columns(row, part.rows))
                          : left.round_rows(a.slice(row, part.rows).columns(first, depth), 1);
      const In bias{product.bias, part.rows, part.width, 0};
      multiply_block(left, right, product.add || block > 0 ? In(part) : bias, part);
    }
  }
}
