#include "columnar/writing/hybrid_encoding.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace millrace::writing {
namespace {

// A bit at a time, as Parquet's specification describes it.
std::vector<uint32_t> Decode(std::string_view bytes, int bits) {
  size_t position = 0;
  const auto take = [&](int count) {
    uint32_t value = 0;
    for (int i = 0; i < count; ++i, ++position) {
      value |= static_cast<uint32_t>(bytes.at(position / 8) >> (position % 8) & 1) << i;
    }
    return value;
  };
  std::vector<uint32_t> values;
  while (position < 8 * bytes.size()) {
    uint32_t header = take(7);
    for (int shift = 7; take(1) != 0; shift += 7) header |= take(7) << shift;
    if (header % 2 == 0) {
      values.insert(values.end(), header / 2, take(static_cast<int>(RoundUp(bits, 8))));
    } else {
      for (uint32_t i = 0; i < header / 2 * 8; ++i) values.push_back(take(bits));
    }
  }
  return values;
}

TEST(HybridEncodingTest, KeepsRunsAndNoiseOfEveryWidth) {
  std::mt19937 random(1);
  for (int bits = 1; bits <= 32; ++bits) {
    for (const uint32_t longest_run : {1, 12, 300}) {
      std::vector<uint32_t> values;
      for (const size_t size = random() % 1500; values.size() < size;) {
        const uint32_t value = random() >> (32 - bits);
        values.insert(values.end(), 1 + random() % longest_run, value);
      }
      PageBuffer bytes;
      AppendHybrid(values, bits, bytes);
      std::vector<uint32_t> decoded = Decode(bytes.view(), bits);
      ASSERT_LT(decoded.size() - values.size(), 8);
      decoded.resize(values.size());
      ASSERT_EQ(decoded, values) << bits << " bits";
    }
  }
}

}  // namespace
}  // namespace millrace::writing
