#pragma once

#include <cstddef>

namespace emulated {

// A stack to run on. Switching makes no system call, unlike swapcontext, and AddressSanitizer follows it.
class Fibre {
 public:
  Fibre() = default;                // stands for the stack that first switches away from it
  explicit Fibre(void (*entry)());  // which starts with arrive() and never returns
  Fibre(const Fibre&) = delete;
  Fibre& operator=(const Fibre&) = delete;
  ~Fibre();

  // Call it on the running fibre.
  void switch_to(Fibre& next);
  void arrive();

 private:
  void* mapping_ = nullptr;
  void* stack_pointer_ = nullptr;
  // For the sanitizer.
  const void* bottom_ = nullptr;
  std::size_t size_ = 0;
  void* fake_stack_ = nullptr;
  Fibre* previous_ = nullptr;
};

}  // namespace emulated
