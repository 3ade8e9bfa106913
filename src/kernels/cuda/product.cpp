#include "kernels/cuda/product.hpp"

#include <cublasLt.h>

#include <bit>
#include <map>
#include <new>

#include "core/error.hpp"
#include "kernels/cuda/queue.hpp"

namespace mogat::kernels::cuda {
namespace {

constexpr std::size_t kWorkspace = 16 << 20;

void require(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  if (status == CUBLAS_STATUS_ALLOC_FAILED) throw std::bad_alloc();
  throw DeviceError(std::string("cuBLAS: ") + cublasLtGetStatusString(status));
}

// cuBLAS is column-major, so it sees each matrix transposed, and is asked for c' = b' a'.
cublasLtMatrixLayoutOpaque_t layout_of(const Matrix& x) {
  cublasLtMatrixLayoutOpaque_t layout{};
  require(cublasLtMatrixLayoutInit(&layout, CUDA_R_32F, x.width, x.rows, x.stride));
  return layout;
}

// In bytes, up to the 16 that its fastest kernels want.
std::uint32_t alignment_of(const void* address) {
  return 1U << std::countr_zero(reinterpret_cast<std::uintptr_t>(address) | 16U);
}

// A thread's library handle and scratch memory, which last as long as its stream.
struct Workbench {
  Workbench() {
    require(cublasLtCreate(&library));
    check(cudaMalloc(&workspace, kWorkspace));
  }

  cublasLtHandle_t library = nullptr;
  void* workspace = nullptr;
};

Workbench& workbench() {
  thread_local std::map<cudaStream_t, Workbench> benches;
  return benches[queue()];
}

cublasLtMatmulDescOpaque_t describe(const Product& product) {
  cublasLtMatmulDescOpaque_t description{};
  const bool exact = product.precision == Precision::fp32;
  require(cublasLtMatmulDescInit(
      &description, exact ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_32F_FAST_TF32, CUDA_R_32F));
  const auto set = [&](cublasLtMatmulDescAttributes_t name, const auto& value) {
    require(cublasLtMatmulDescSetAttribute(&description, name, &value, sizeof(decltype(value))));
  };
  set(CUBLASLT_MATMUL_DESC_TRANSA, product.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N);
  set(CUBLASLT_MATMUL_DESC_TRANSB, product.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N);
  if (product.bias != nullptr) {
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
    set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, product.bias);
  }
  return description;
}

cublasLtMatmulPreferenceOpaque_t limits_of(const Product& product) {
  cublasLtMatmulPreferenceOpaque_t limits{};
  require(cublasLtMatmulPreferenceInit(&limits));
  const auto set = [&](cublasLtMatmulPreferenceAttributes_t name, auto value) {
    require(cublasLtMatmulPreferenceSetAttribute(&limits, name, &value, sizeof value));
  };
  set(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, std::uint64_t{kWorkspace});
  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, alignment_of(product.b.data));
  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, alignment_of(product.a.data));
  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, alignment_of(product.c.data));
  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, alignment_of(product.c.data));
  return limits;
}

}  // namespace

void multiply(const Product& product) {
  const auto& [library, workspace] = workbench();
  auto description = describe(product);
  auto limits = limits_of(product);
  auto a = layout_of(product.a);
  auto b = layout_of(product.b);
  auto c = layout_of(product.c);
  // The library remembers its choices.
  cublasLtMatmulHeuristicResult_t choice{};
  int found = 0;
  require(cublasLtMatmulAlgoGetHeuristic(library, &description, &b, &a, &c, &c, &limits, 1, &choice,
                                         &found));
  if (found == 0) require(CUBLAS_STATUS_NOT_SUPPORTED);
  const float one = 1;
  const float kept = product.add ? 1 : 0;
  require(cublasLtMatmul(library, &description, &one, product.b.data, &b, product.a.data, &a, &kept,
                         product.c.data, &c, product.c.data, &c, &choice.algo, workspace,
                         kWorkspace, queue()));
}

}  // namespace mogat::kernels::cuda
