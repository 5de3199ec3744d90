#include "core/binary_collections.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/java_hash_map.h"

namespace millrace {
namespace {

using namespace std::string_view_literals;

TEST(BinaryArray, HasFlinksBytesWhateverTheMemoryHeld) {
  const std::vector<Datum> elements = {Datum::Of("abc"sv), Datum(), Datum::Of("123456789"sv)};
  std::string array(EncodedArraySize(ElementForm::OfStrings(), elements), '#');
  WriteArray(ElementForm::OfStrings(), elements, array.data());
  EXPECT_EQ(array,
            "\3\0\0\0\2\0\0\0"
            "abc\0\0\0\0\x83"
            "\0\0\0\0\0\0\0\0"
            "\x09\0\0\0\x20\0\0\0"
            "123456789\0\0\0\0\0\0\0"sv);
}

TEST(BinaryArray, MayBeLongerThanABatch) {
  const ElementForm form = ElementForm::Of(Type::Of(TypeId::kDecimal, 38));
  std::vector<Datum> elements(3 * kMaxBatchRows + 1);
  for (size_t i = 0; i < elements.size(); i += 3) elements[i] = Datum::Of(-(Int128{1} << i % 126));
  Arena arena;
  const ArrayView array(EncodeArray(form, elements, arena));
  std::vector<Datum> read(array.size());
  array.GetAll(form, read.data());
  EXPECT_TRUE(std::ranges::equal(read, elements, [](const Datum& a, const Datum& b) {
    return a.is_null == b.is_null && a.bits == b.bits;
  }));
}

TEST(JavaHashMap, KeepsARepeatedKeyInItsPlace) {
  Arena arena;
  const std::vector keys = {"q"sv, "b"sv, "a"sv, "q"sv};  // q and a share a bucket.
  const Selection order = JavaHashMapOrder(keys, JavaStringHash, arena).value_or(Selection());
  EXPECT_EQ(std::vector(order.begin(), order.end()), (std::vector<uint32_t>{3, 2, 1}));
}

TEST(JavaHashMap, GrowsTwiceBeforeItBuildsATree) {
  Arena arena;
  std::vector<Datum> keys;
  keys.reserve(11);
  for (int32_t i = 0; i < 11; ++i) keys.push_back(Datum::Of(64 * i));
  const Type type = Type::Of(TypeId::kInt);
  EXPECT_TRUE(JavaHashMapOrder(type, std::span(keys).first(10), arena));
  EXPECT_FALSE(JavaHashMapOrder(type, keys, arena));
}

}  // namespace
}  // namespace millrace
