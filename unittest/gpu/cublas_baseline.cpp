#include "gpu/cublas_baseline.h"

#include <cublas_v2.h>

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>

#include "ani/cuda/card.h"

namespace ani::test {
namespace {

using cuda::check;

void check_cublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw Error("cuBLAS failed with status " + std::to_string(status));
}

// Zeros would draw less power than real numbers, and so run at a higher clock.
std::shared_ptr<float> matrices(int batch, int rows, int columns) {
  const std::size_t bytes = sizeof(float) * batch * rows * columns;
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocate cuBLAS's matrices");
  check(cudaMemset(memory, 0x3c, bytes), "fill cuBLAS's matrices");
  return {static_cast<float*>(memory), cudaFree};
}

// cuBLAS is column-major, so it forms the transposed product.
double time_product(cublasHandle_t cublas, const ProductShape& shape) {
  constexpr int repeats = 10;
  const auto [rows, depth, columns, batch, shares_left] = shape;
  const auto left = matrices(shares_left ? 1 : batch, rows, depth);
  const auto weights = matrices(batch, depth, columns);
  const auto results = matrices(batch, rows, columns);
  const float one = 1, zero = 0;
  std::chrono::steady_clock::time_point start;
  for (int repeat = -1; repeat < repeats; ++repeat) {
    check_cublas(cublasSgemmStridedBatched(cublas, CUBLAS_OP_N, CUBLAS_OP_N, columns, rows, depth, &one,
                                           weights.get(), columns, 1LL * depth * columns, left.get(), depth,
                                           shares_left ? 0 : 1LL * rows * depth, &zero, results.get(),
                                           columns, 1LL * rows * columns, batch));
    if (repeat == -1) {
      check(cudaDeviceSynchronize(), "warm cuBLAS up");
      start = std::chrono::steady_clock::now();
    }
  }
  check(cudaDeviceSynchronize(), "run cuBLAS");
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / repeats;
}

}  // namespace

std::optional<double> time_cublas(const std::vector<ProductShape>& shapes) {
  cublasHandle_t cublas = nullptr;
  check_cublas(cublasCreate(&cublas));  // its default mode keeps fp32 products off the tensor cores
  double seconds = 0;
  for (const ProductShape& shape : shapes) seconds += time_product(cublas, shape);
  cublasDestroy(cublas);
  return seconds;
}

}  // namespace ani::test
