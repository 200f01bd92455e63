// Stands in for CUDA's header of this name. A copy spoils its destination at once, and arrives only when it
// is waited for: the two extremes that a card allows.
#pragma once

#include <cstddef>

void __pipeline_memcpy_async(void* shared, const void* global, std::size_t bytes);
void __pipeline_commit();
void __pipeline_wait_prior(std::size_t pending_groups);
