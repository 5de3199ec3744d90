#include "core/demand.h"

#include <algorithm>
#include <utility>

#include "core/errors.h"
#include "core/json.h"

namespace millrace {

Demand Demand::OfField(size_t field, Demand inner) {
  constexpr size_t kMostFields = size_t{1} << 20;
  MILLRACE_CHECK(field < kMostFields, "the plan names a field that no row has");
  Demand demand = Nullness();
  demand.fields_.resize(field, Nothing());
  demand.fields_.push_back(std::move(inner));
  return demand;
}

Demand Demand::FromJson(const Json& json) {
  if (json.kind() != Json::Kind::kArray) return json.AsBool() ? Everything() : Nothing();
  Demand demand = Nullness();
  for (const Json& field : json.items()) demand.fields_.push_back(FromJson(field));
  return demand;
}

const Demand& Demand::field(size_t index) const {
  static const Demand kNothing = Nothing();
  if (is_everything()) return *this;
  return index < fields_.size() ? fields_[index] : kNothing;
}

void Demand::Add(const Demand& other) {
  extent_ = std::max(extent_, other.extent_);
  if (is_everything()) {
    fields_.clear();
    return;
  }
  if (fields_.size() < other.fields_.size()) fields_.resize(other.fields_.size(), Nothing());
  for (size_t i = 0; i < other.fields_.size(); ++i) fields_[i].Add(other.fields_[i]);
}

std::string Demand::ToJson() const {
  if (extent_ != Extent::kSomeFields) return is_everything() ? "true" : "false";
  std::string json = "[";
  for (const Demand& field : fields_) {
    if (json.size() > 1) json += ',';
    json += field.ToJson();
  }
  return json + ']';
}

}  // namespace millrace
