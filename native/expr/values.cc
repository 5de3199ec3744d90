#include "expr/values.h"

#include <functional>
#include <limits>
#include <utility>

namespace millrace {
namespace {

class Value : public Node {
 public:
  using Lookup = std::function<Vector(const Type&, Selection, Frame&)>;

  Value(const Type& type, Lookup lookup) : Node(type), lookup_(std::move(lookup)) {}

 private:
  Vector Compute(Selection rows, Frame& frame) override { return lookup_(type(), rows, frame); }

  Lookup lookup_;
};

Vector ScalarTime(const Type& type, int64_t millis, Arena& arena) {
  const Column column = Column::Allocate(type, 1, arena);
  *column.data<int64_t>() = millis;
  return Vector::Scalar(column);
}

}  // namespace

std::unique_ptr<Node> MakeInput(const Type& type, size_t index) {
  return std::make_unique<Value>(type, [index](const Type&, Selection, Frame& frame) {
    return Vector{frame.batch.columns[index]};
  });
}

std::unique_ptr<Node> MakeField(const Type& type, Node* row, size_t index) {
  return std::make_unique<Value>(type, [row, index](const Type&, Selection rows, Frame& frame) {
    const Vector whole = row->Evaluate(rows, frame);
    return rows.empty() ? Vector{} : Vector{whole.column.fields[index], whole.mask};
  });
}

std::unique_ptr<Node> MakeLiteral(const Type& type, std::shared_ptr<const Literal> literal) {
  return std::make_unique<Value>(
      type, [literal = std::move(literal)](const Type& own, Selection, Frame& frame) {
        return literal->ToVector(own, frame.arena);
      });
}

std::unique_ptr<Node> MakeWatermark(const Type& type) {
  return std::make_unique<Value>(type, [](const Type& own, Selection, Frame& frame) {
    const int64_t watermark = frame.host.CurrentWatermark();
    if (watermark == std::numeric_limits<int64_t>::min()) {
      return Vector::Scalar(Column::Absent(own, frame.arena));
    }
    return ScalarTime(own, watermark, frame.arena);
  });
}

std::unique_ptr<Node> MakeClock(const Type& type) {
  return std::make_unique<Value>(type, [](const Type& own, Selection, Frame& frame) {
    if (!frame.scope.now) frame.scope.now = frame.host.Now();
    return ScalarTime(own, *frame.scope.now, frame.arena);
  });
}

}  // namespace millrace
