#include "state/crc32c.h"

#include <gtest/gtest.h>

#include <string>

namespace millrace {
namespace {

TEST(Crc32c, LongInputsGiveWhatTheirBytesDoOneByOne) {
  std::string bytes;
  uint32_t one_by_one = 7;
  for (uint32_t i = 0; i < 5000; ++i) {
    bytes += static_cast<char>(i * i * 31 >> 3);
    one_by_one = ExtendCrc32c(one_by_one, {&bytes.back(), 1});
    ASSERT_EQ(ExtendCrc32c(7, bytes), one_by_one) << bytes.size();
  }
}

}  // namespace
}  // namespace millrace
