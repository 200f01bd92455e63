#include "fibre.h"

#include <sanitizer/common_interface_defs.h>
#include <sys/mman.h>

#include "emulator.h"

// Saves the registers that x86-64's calling convention preserves, and restores those on the other stack.
extern "C" void emulated_switch_stacks(void** save, void* restore);
asm(R"(
  .pushsection .text
  .globl emulated_switch_stacks
  .hidden emulated_switch_stacks
emulated_switch_stacks:
  .irp register, rbp, rbx, r12, r13, r14, r15
  push %\register
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp register, r15, r14, r13, r12, rbx, rbp
  pop %\register
  .endr
  ret
  .popsection
)");

namespace emulated {
namespace {

constexpr std::size_t guard_bytes = 4096;
constexpr std::size_t stack_bytes = 256 << 10;
constexpr int saved_registers = 6;

}  // namespace

Fibre::Fibre(void (*entry)()) : size_(stack_bytes) {
  mapping_ =
      mmap(nullptr, guard_bytes + stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping_ == MAP_FAILED) fault("there is no memory for a thread's stack");
  mprotect(mapping_, guard_bytes, PROT_NONE);
  char* bottom = static_cast<char*>(mapping_) + guard_bytes;
  bottom_ = bottom;

  // Stacks start at staggered offsets, or they would all compete for the same few cache lines.
  static std::size_t made = 0;
  auto* top = reinterpret_cast<void**>(bottom + stack_bytes - made++ % 64 * 448);
  top[-2] = reinterpret_cast<void*>(entry);  // the first switch returns into it, aligned as after a call
  stack_pointer_ = top - 2 - saved_registers;
}

Fibre::~Fibre() {
  if (mapping_ != nullptr) munmap(mapping_, guard_bytes + stack_bytes);
}

void Fibre::switch_to(Fibre& next) {
  next.previous_ = this;
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_start_switch_fiber(&fake_stack_, next.bottom_, next.size_);
#endif
  emulated_switch_stacks(&stack_pointer_, next.stack_pointer_);
  arrive();
}

void Fibre::arrive() {
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(fake_stack_, &previous_->bottom_, &previous_->size_);
#endif
}

}  // namespace emulated
