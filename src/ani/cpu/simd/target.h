// Switches the compiler to Highway's target. End the file with HWY_AFTER_NAMESPACE().
//
// Whatever other files share is included first, so that it keeps the baseline instructions. The terms come
// afterwards: they are always inlined, and must be compiled for the target to take its packs.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <limits>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include <hwy/highway.h>

#include "ani/cpu/kernels.h"
#include "ani/cpu/power_fit.h"

HWY_BEFORE_NAMESPACE();
