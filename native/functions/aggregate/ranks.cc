// ROW_NUMBER, RANK and DENSE_RANK in an OVER window. Flink counterparts: the *AggFunction classes
// of those names. In a streaming job Flink gives them no sort key to compare, so each counts the
// frame's rows. Peers have equal ranks only because they enter a RANGE frame together.
#include "functions/aggregate/adapter.h"
#include "functions/aggregate/families.h"
#include "functions/wrapping.h"

namespace millrace::aggregate {
namespace {

struct Rank {
  int64_t rows = 0;
  int64_t rank = 0;

  auto Fields() { return std::tie(rows, rank); }
  void Apply(int sign) {
    if (sign != 0) rank = rows = WrappingAdd<int64_t>(rows, 1);
  }
  int64_t Result() const { return rank; }
};

}  // namespace

AggregateFunction MakeRanking(std::string_view name) {
  if (name == "ROW_NUMBER" || name == "DENSE_RANK") return MakeCount();
  if (name != "RANK") return {};
  const Type number = Type::Of(TypeId::kBigInt);
  return Adapt<int8_t>(Rank(), {number, number});
}

}  // namespace millrace::aggregate
