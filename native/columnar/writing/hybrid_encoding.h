// Parquet's mix of runs and packed bits, for levels and for indices into a dictionary.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "columnar/writing/page_buffer.h"

namespace millrace::writing {

// All require: each value fits `bits`, which is from 1 to 32.
void AppendRun(uint32_t value, size_t count, int bits, PageBuffer& to);
void AppendHybrid(std::span<const uint8_t> values, int bits, PageBuffer& to);
void AppendHybrid(std::span<const uint32_t> values, int bits, PageBuffer& to);

// The PLAIN encoding of booleans.
void AppendBits(std::span<const uint8_t> values, PageBuffer& to);

}  // namespace millrace::writing
