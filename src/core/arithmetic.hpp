#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// The constants that a fused kernel and its ATen twin must agree on.
namespace mogat {

// Of the operands of matrix products. Sums, weights and all else are always fp32.
enum class Precision { fp32, bf16, int16 };
inline constexpr std::array<std::string_view, 3> kPrecisionNames = {"fp32", "bf16", "int16"};

enum class Activation { none, relu, leaky_relu, elu, tanh, sigmoid };
inline constexpr float kLeakySlope = 0.01F;

// Dropout draws from a counter, so that a mask need not be stored and a CUDA graph can replay it.
// With x = key + (row * width + column) in 32 bits, it repeats x = (x ^ x >> 15) * multiplier,
// and keeps the value when the top 24 bits of x reach the threshold.
inline constexpr std::array<std::uint32_t, 3> kDropoutMultipliers = {0x21f0aaad, 0x735a2d97,
                                                                     0x21f0aaad};
inline constexpr int kDropoutShift = 15;
constexpr std::int32_t dropout_threshold(double rate) {
  return static_cast<std::int32_t>(rate * (1 << 24));
}

// Weave's Gaussian histogram (Kearnes et al. 2016).
struct Bump {
  float centre;
  float width;
};
inline constexpr std::array<Bump, 11> kBumps = {{{-1.645F, 0.283F},
                                                 {-1.080F, 0.170F},
                                                 {-0.739F, 0.134F},
                                                 {-0.468F, 0.118F},
                                                 {-0.228F, 0.114F},
                                                 {0, 0.114F},
                                                 {0.228F, 0.114F},
                                                 {0.468F, 0.118F},
                                                 {0.739F, 0.134F},
                                                 {1.080F, 0.170F},
                                                 {1.645F, 0.283F}}};

inline constexpr float kNormEpsilon = 1e-5F;

inline constexpr float kAdamBeta1 = 0.9F;
inline constexpr float kAdamBeta2 = 0.999F;
inline constexpr float kAdamEpsilon = 1e-8F;

}  // namespace mogat
