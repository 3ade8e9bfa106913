#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "core/random.hpp"
#include "kernels/cpu/kernels.hpp"

namespace mogat::kernels {
namespace {

// With a gap after each row, which a product must leave alone.
struct Stored {
  Stored(std::int64_t rows, std::int64_t width, Random& random, double size = 1)
      : values(rows * (width + 3)), rows(rows), width(width) {
    for (float& value : values) value = static_cast<float>(size * random.uniform(-1, 1));
  }
  Matrix matrix() { return {values.data(), rows, width, width + 3}; }

  std::vector<float> values;
  std::int64_t rows;
  std::int64_t width;
};

TEST(Int16Product, IsWithinATenthOfAPercentOfFp32InEveryShapeAndForm) {
  Random random(1);
  for (int form = 0; form < 96; ++form) {
    const auto draw = [&](int most) { return 1 + static_cast<std::int64_t>(random.below(most)); };
    const auto [m, n, k] = std::array{draw(210), draw(110), draw(form < 48 ? 40 : 700)};
    const bool transpose_a = (form & 1) != 0;
    const bool transpose_b = (form & 2) != 0;
    const double size = std::pow(10, random.uniform(-8, 8));
    Stored a(transpose_a ? k : m, transpose_a ? m : k, random, size);
    Stored b(transpose_b ? n : k, transpose_b ? k : n, random);
    const Stored bias(1, n, random, size);
    Stored exact(m, n, random, size);
    auto rounded = exact;
    Product product{a.matrix(),   b.matrix(),  exact.matrix(),
                    transpose_a,  transpose_b, form % 3 == 0 ? bias.values.data() : nullptr,
                    form % 3 == 1};
    cpu::kernels().multiply(product);
    product.c = rounded.matrix();
    cpu::kernels().multiply_in_int16(product);
    // The product of the lines' lengths is about a third of size * k.
    for (std::size_t i = 0; i < exact.values.size(); ++i) {
      ASSERT_NEAR(rounded.values[i], exact.values[i], 1e-3 * size * k / 3) << form;
    }
  }
}

TEST(Int16Product, TakesParallelLinesZerosAndSpikesAndPassesNanOn) {
  constexpr std::int64_t kDepth = 320;
  std::vector<float> a(4 * kDepth);
  std::fill_n(a.begin(), kDepth, -2);
  a[2 * kDepth] = 5;
  a[3 * kDepth] = NAN;
  std::vector<float> b(kDepth, -3);
  std::vector<float> c(4);
  cpu::kernels().multiply_in_int16(
      {{a.data(), 4, kDepth}, {b.data(), kDepth, 1}, {c.data(), 4, 1}});
  EXPECT_NEAR(c[0], 6 * kDepth, 1);
  EXPECT_EQ(c[1], 0);
  EXPECT_NEAR(c[2], -15, 0.01);
  EXPECT_TRUE(std::isnan(c[3]));
}

}  // namespace
}  // namespace mogat::kernels
