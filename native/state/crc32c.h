// CRC-32C (Castagnoli), as java.util.zip.CRC32C computes it.
#pragma once

#include <cstdint>
#include <string_view>

namespace millrace {

// The checksum of the bytes that gave `crc`, followed by `bytes`. That of no bytes is 0.
uint32_t ExtendCrc32c(uint32_t crc, std::string_view bytes);

}  // namespace millrace
