#include "operators/aggregate/result_equaliser.h"

#include "core/row_codec.h"
#include "state/key.h"

namespace millrace {

ResultEqualiser::ResultEqualiser(const Type& row) {
  const RowShape shape(row.children.size());
  for (size_t i = 0; i < row.children.size(); ++i) {
    const TypeId type = row.children[i].id;
    if (type == TypeId::kFloat || type == TypeId::kDouble) {
      floats_.push_back({shape.slot(i), type == TypeId::kDouble});
    }
  }
}

bool ResultEqualiser::AreEqual(std::string_view before, std::string_view after) const {
  size_t from = 0;
  for (const FloatField& field : floats_) {
    const size_t slot = field.slot;
    const auto value = [&](std::string_view row) {
      return field.is_double ? Load<double>(row.data() + slot)
                             : static_cast<double>(Load<float>(row.data() + slot));
    };
    if (value(before) != value(after)) return false;
    if (before.substr(from, slot - from) != after.substr(from, slot - from)) return false;
    from = slot + 8;
  }
  return SameBytes(before.substr(from), after.substr(from));
}

}  // namespace millrace
