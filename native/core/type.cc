#include "core/type.h"

#include <array>
#include <string_view>
#include <utility>

#include "core/errors.h"
#include "core/json.h"

namespace millrace {
namespace {

struct Root {
  std::string_view name;
  TypeId id;
  Layout layout;
};

// In the order of TypeId, then the other names that share an id.
constexpr auto kRoots = std::to_array<Root>({
    {"NULL", TypeId::kNull, Layout::kBits8},
    {"BOOLEAN", TypeId::kBoolean, Layout::kBits8},
    {"TINYINT", TypeId::kTinyInt, Layout::kBits8},
    {"SMALLINT", TypeId::kSmallInt, Layout::kBits16},
    {"INTEGER", TypeId::kInt, Layout::kBits32},
    {"BIGINT", TypeId::kBigInt, Layout::kBits64},
    {"FLOAT", TypeId::kFloat, Layout::kBits32},
    {"DOUBLE", TypeId::kDouble, Layout::kBits64},
    {"DECIMAL", TypeId::kDecimal, Layout::kBits64},
    {"CHAR", TypeId::kChar, Layout::kBytes},
    {"VARCHAR", TypeId::kVarchar, Layout::kBytes},
    {"BINARY", TypeId::kBinary, Layout::kBytes},
    {"VARBINARY", TypeId::kVarbinary, Layout::kBytes},
    {"DATE", TypeId::kDate, Layout::kBits32},
    {"TIME_WITHOUT_TIME_ZONE", TypeId::kTime, Layout::kBits32},
    {"TIMESTAMP_WITHOUT_TIME_ZONE", TypeId::kTimestamp, Layout::kBits64},
    {"TIMESTAMP_WITH_LOCAL_TIME_ZONE", TypeId::kTimestampLtz, Layout::kBits64},
    {"INTERVAL_YEAR_MONTH", TypeId::kIntervalYearMonth, Layout::kBits32},
    {"INTERVAL_DAY_TIME", TypeId::kIntervalDayTime, Layout::kBits64},
    {"ARRAY", TypeId::kArray, Layout::kBytes},
    {"MAP", TypeId::kMap, Layout::kBytes},
    {"MULTISET", TypeId::kMultiset, Layout::kBytes},
    {"RAW", TypeId::kRaw, Layout::kBytes},
    {"VARIANT", TypeId::kVariant, Layout::kBytes},
    {"ROW", TypeId::kRow, Layout::kFields},
    {"STRUCTURED_TYPE", TypeId::kRow, Layout::kFields},
    {"SYMBOL", TypeId::kNull, Layout::kBits8},
    {"DESCRIPTOR", TypeId::kNull, Layout::kBits8},
});
static_assert(kRoots[static_cast<size_t>(TypeId::kRow)].name == "ROW");

const Root& RootOf(TypeId id) { return kRoots[static_cast<size_t>(id)]; }

TypeId IdOf(const std::string& name) {
  for (const Root& root : kRoots) {
    if (root.name == name) return root.id;
  }
  throw InternalError("the type " + name + " is unknown");
}

// Kernels and codecs take these for granted.
bool IsWellFormed(const Type& type) {
  constexpr int kMostDigits = 38;
  const size_t parts = type.children.size();
  if (!type.names.empty() && type.names.size() != parts) return false;
  switch (type.id) {
    case TypeId::kDecimal:
      return type.scale >= 0 && type.scale <= type.precision && type.precision <= kMostDigits;
    case TypeId::kArray:
    case TypeId::kMultiset:
      return parts == 1;
    case TypeId::kMap:
      return parts == 2;
    default:
      return type.precision >= 0 &&
             (type.precision <= 9 || !(type.is_timestamp() || type.id == TypeId::kTime));
  }
}

}  // namespace

size_t ValueWidth(Layout layout) {
  constexpr std::array<size_t, 7> kWidths = {1, 2, 4, 8, 16, sizeof(std::string_view), 0};
  return kWidths[static_cast<size_t>(layout)];
}

Type Type::FromJson(const Json& json) {
  Type type = Of(IdOf(json["type"].AsString()));
  type.structured = json["type"].AsString() == "STRUCTURED_TYPE";
  if (!json["nullable"].is_null()) type.nullable = json["nullable"].AsBool();
  if (!json["precision"].is_null()) type.precision = json["precision"].AsInt();
  if (!json["scale"].is_null()) type.scale = json["scale"].AsInt();
  for (const Json& child : json["children"].items()) type.children.push_back(FromJson(child));
  for (const Json& name : json["names"].items()) type.names.push_back(name.AsString());
  MILLRACE_CHECK(IsWellFormed(type), "the plan has a malformed type: " + type.ToString());
  return type;
}

Type Type::Of(TypeId id, int precision, int scale) {
  Type type;
  type.id = id;
  type.precision = precision;
  type.scale = scale;
  return type;
}

Type Type::Row(std::vector<Type> fields) {
  Type type = Of(TypeId::kRow);
  type.children = std::move(fields);
  return type;
}

Layout Type::layout() const {
  if (id == TypeId::kDecimal && precision > kMaxCompactDecimalPrecision) return Layout::kBits128;
  return RootOf(id).layout;
}

Type Type::Project(std::span<const int> fields) const {
  Type projected = Row({});
  for (const int field : fields) {
    projected.children.push_back(children.at(field));
    if (!names.empty()) projected.names.push_back(names[field]);
  }
  return projected;
}

std::string Type::ToString() const {
  std::string text(RootOf(id).name);
  if (id == TypeId::kDecimal) {
    text.append("(").append(std::to_string(precision)).append(", ");
    text.append(std::to_string(scale)).append(")");
  } else if (is_timestamp()) {
    text.append("(").append(std::to_string(precision)).append(")");
  } else if (id == TypeId::kRow || !children.empty()) {
    text += '<';
    for (const Type& child : children) {
      if (&child != children.data()) text += ", ";
      text += child.ToString();
    }
    text += '>';
  }
  return text;
}

}  // namespace millrace
