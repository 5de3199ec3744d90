#include "formats/cdc/name_filter.h"

#include <string_view>

#include "core/errors.h"

namespace millrace::cdc {
namespace {

// With more, all are learned anew.
constexpr size_t kMaxNames = 16'384;

}  // namespace

NameFilter::NameFilter(const Json& members)
    : values_(members.items().size()), passes_(members.items().size()) {
  for (const Json& member : members.items()) members_.Add(member.AsString());
}

NameFilter::Verdict NameFilter::Judge(const char* at, json::Scanner& scanner) {
  if (values_.empty()) return Verdict::kPass;
  if (members_.Locate(at, scanner, values_) == nullptr) return Verdict::kUnsure;
  for (size_t i = 0; i < values_.size(); ++i) {
    std::string_view name;
    if (values_[i] == nullptr || scanner.ScanString(values_[i], name) == nullptr) {
      return Verdict::kUnsure;
    }
    const auto known = passes_[i].find(name);
    if (known == passes_[i].end()) return Verdict::kUnsure;
    if (!known->second) return Verdict::kDrop;
  }
  return Verdict::kPass;
}

void NameFilter::Learn(const Json& lesson) {
  for (const Json& fact : lesson.items()) {
    const std::optional<size_t> member = members_.Find(fact["member"].AsString());
    MILLRACE_CHECK(member.has_value(), "a lesson is about a member that is not filtered by");
    auto& passes = passes_[member.value_or(0)];
    if (passes.size() == kMaxNames) passes.clear();
    passes[fact["name"].AsString()] = fact["passes"].AsBool();
  }
}

}  // namespace millrace::cdc
