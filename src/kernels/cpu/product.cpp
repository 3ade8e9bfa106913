#include "kernels/cpu/product.hpp"

#include <omp.h>

#include <algorithm>
#include <map>
#include <oneapi/dnnl/dnnl.hpp>
#include <unordered_map>
#include <vector>

namespace mogat::kernels::cpu {
namespace {

// All of a Product but its addresses.
struct Form {
  std::int64_t m, n, k, a_stride;
  bool transpose_a, transpose_b, bias, add, round_c;

  auto operator<=>(const Form&) const = default;
};

class Bf16Products {
 public:
  void run(const Form& form, void* a, void* b, const float* bias, void* c) {
    // A sweep meets new shapes in every trial.
    if (compiled_.size() > 1000) compiled_.clear();
    auto found = compiled_.find(form);
    if (found == compiled_.end()) found = compiled_.emplace(form, compile(form)).first;
    auto& [primitive, arguments] = found->second;
    arguments[DNNL_ARG_SRC].set_data_handle(a);
    arguments[DNNL_ARG_WEIGHTS].set_data_handle(b);
    arguments[DNNL_ARG_DST].set_data_handle(c);
    if (form.bias) arguments[DNNL_ARG_BIAS].set_data_handle(const_cast<float*>(bias));
    arguments[DNNL_ARG_SCRATCHPAD].set_data_handle(scratch_.data());
    primitive.execute(stream_, arguments);
  }

 private:
  struct Compiled {
    dnnl::matmul primitive;
    std::unordered_map<int, dnnl::memory> arguments;
  };

  Compiled compile(const Form& form) {
    using Type = dnnl::memory::data_type;
    using Tag = dnnl::memory::format_tag;
    using Layout = dnnl::memory::desc;
    using Strides = dnnl::memory::dims;
    const Layout a({form.m, form.k}, Type::bf16,
                   form.transpose_a ? Strides{1, form.a_stride} : Strides{form.a_stride, 1});
    const Layout b({form.k, form.n}, Type::bf16, form.transpose_b ? Tag::ba : Tag::ab);
    const Layout c({form.m, form.n}, form.round_c ? Type::bf16 : Type::f32, Tag::ab);
    const auto bias = form.bias ? Layout({1, form.n}, Type::f32, Tag::ab) : Layout();
    dnnl::post_ops after;
    if (form.add) after.append_sum();
    dnnl::primitive_attr attributes;
    attributes.set_post_ops(after);
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
    const dnnl::matmul::primitive_desc product(engine_, a, b, bias, c, attributes);
    scratch_.resize(std::max(scratch_.size(), product.scratchpad_desc().get_size()));

    const auto unbound = [&](const Layout& layout) {
      return dnnl::memory(layout, engine_, DNNL_MEMORY_NONE);
    };
    Compiled compiled{dnnl::matmul(product),
                      {{DNNL_ARG_SRC, unbound(a)},
                       {DNNL_ARG_WEIGHTS, unbound(b)},
                       {DNNL_ARG_DST, unbound(c)},
                       {DNNL_ARG_SCRATCHPAD, unbound(product.scratchpad_desc())}}};
    if (form.bias) compiled.arguments[DNNL_ARG_BIAS] = unbound(bias);
    return compiled;
  }

  dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream_{engine_};
  std::map<Form, Compiled> compiled_;
  std::vector<std::byte> scratch_;
};

bool has(dnnl::cpu_isa set) {
  const auto bits = static_cast<unsigned>(set);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & bits) == bits;
}

}  // namespace

void multiply(const Product& product) {
  if (omp_get_max_threads() > 1) omp_set_num_threads(1);
  const auto& [a, b, c, transpose_a, transpose_b, bias, add] = product;
  if (a.rounded) {
    thread_local Bf16Products products;
    const Form form{c.rows,          c.width, product.depth(), a.stride, transpose_a, transpose_b,
                    bias != nullptr, add,     c.rounded};
    products.run(form, a.data, b.data, bias, c.data);
    return;
  }
  // In fp32 the BLAS form is as fast as a compiled product, and takes any shape at once.
  const auto result = c.view<float>();
  if (bias != nullptr) {
    for (std::int64_t r = 0; r < c.rows; ++r) std::copy_n(bias, c.width, result[r]);
  }
  dnnl::error::wrap_c_api(
      dnnl_sgemm(transpose_a ? 'T' : 'N', transpose_b ? 'T' : 'N', c.rows, c.width, product.depth(),
                 1, a.view<float>().data, a.stride, b.view<float>().data, b.stride,
                 add || bias != nullptr ? 1 : 0, result.data, c.stride),
      "a matrix product failed");
}

bool products_use_avx512() { return has(dnnl::cpu_isa::avx512_core); }

Precision fastest_precision() {
  if (has(dnnl::cpu_isa::avx512_core_bf16)) return Precision::bf16;
#ifdef __x86_64__
  // VAES marks Zen 3, Alder Lake and later. Some before them multiply integers at half the rate.
  if (!products_use_avx512() && __builtin_cpu_supports("vaes")) return Precision::int16;
#endif
  return Precision::fp32;
}

std::string product_library() {
  const auto* version = dnnl::version();
  return "oneDNN " + std::to_string(version->major) + "." + std::to_string(version->minor) + "." +
         std::to_string(version->patch);
}

}  // namespace mogat::kernels::cpu
