#include "functions/cast/casts.h"

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/binary_collections.h"
#include "core/testing/fake_host.h"

namespace millrace {
namespace {

Type ArrayOf(const Type& element) {
  Type array = Type::Of(TypeId::kArray);
  array.children = {element};
  return array;
}

class CastsTest : public testing::Test {
 protected:
  // TRY_CAST of some rows that are bytes.
  Column Cast(const Type& from, const Type& to, std::vector<std::string_view> values) {
    const Vector operand{{.values = values.data(), .layout = Layout::kBytes}};
    const Selection rows = AllRows(static_cast<uint32_t>(values.size()));
    KernelCall outer(to, {}, rows, host_, arena_);
    outer.scope = &scope_;
    const Binding cast = BindCast(from, to, {}, OnCastFailure::kNull).value_or(Binding::Identity());
    return RunCast(cast, to, operand, rows, outer).values.column;
  }

  const Type text_ = Type::Of(TypeId::kVarchar, INT32_MAX);
  const Type integer_ = Type::Of(TypeId::kInt);
  FakeHost host_;
  Arena arena_;
  BatchScope scope_;
};

TEST_F(CastsTest, TakeArraysOfMoreElementsThanABatchHasRows) {
  std::vector<std::string_view> texts(2 * kMaxBatchRows + 1, "7");
  texts.back() = "8";
  const std::string_view good = EncodeArray(texts, arena_);
  texts.back() = "x";
  const std::string_view bad = EncodeArray(texts, arena_);

  const Column result = Cast(ArrayOf(text_), ArrayOf(integer_), {bad, good});
  EXPECT_TRUE(result.IsNull(0));
  ASSERT_FALSE(result.IsNull(1));
  const ArrayView numbers(result.data<std::string_view>()[1]);
  ASSERT_EQ(numbers.size(), texts.size());
  EXPECT_EQ(numbers.Fixed<int32_t>(0), 7);
  EXPECT_EQ(numbers.Fixed<int32_t>(texts.size() - 1), 8);

  host_.cancelled = true;
  EXPECT_THROW(Cast(ArrayOf(text_), ArrayOf(integer_), {good}), HostError);
}

TEST_F(CastsTest, PadOnlyWithinTheBudget) {
  scope_.room = 1 << 20;
  const Type huge = Type::Of(TypeId::kChar, 1 << 30);
  const std::vector<std::string_view> texts = {"a"};
  EXPECT_THROW(Cast(text_, huge, texts), NoRoom);
  EXPECT_THROW(Cast(ArrayOf(text_), ArrayOf(huge), {EncodeArray(texts, arena_)}), NoRoom);
}

TEST_F(CastsTest, ReplaceInvalidUtf8WhereFlinkDecodes) {
  const std::vector<std::string_view> texts = {"\xF0\x9F", "\x80"};
  EXPECT_EQ(*Cast(ArrayOf(text_), text_, {EncodeArray(texts, arena_)}).data<std::string_view>(),
            "[\uFFFD, \uFFFD]");
  EXPECT_EQ(*Cast(text_, Type::Of(TypeId::kChar, 2), texts).data<std::string_view>(), "\xF0\x9F ");
}

TEST_F(CastsTest, ThatWidenNeverDefer) {
  const Type wide = ArrayOf(Type::Row({Type::Of(TypeId::kDecimal, 38, 2), text_}));
  const Type narrow = ArrayOf(Type::Row({integer_, Type::Of(TypeId::kChar, 3)}));
  const MaybeBinding cast = BindCast(narrow, wide, {}, OnCastFailure::kNull);
  EXPECT_TRUE(cast && !cast->traits.can_defer && !cast->traits.can_fail);
}

}  // namespace
}  // namespace millrace
