#include "core/json.h"

#include <simdjson.h>

#include <utility>

#include "core/errors.h"

namespace millrace {

struct JsonBuilder {
  static void Build(simdjson::dom::element element, Json& json) {
    using simdjson::dom::element_type;
    switch (element.type()) {
      case element_type::BOOL:
        json.kind_ = Json::Kind::kBool;
        json.int_ = element.get_bool().value_unsafe() ? 1 : 0;
        return;
      case element_type::INT64:
        json.kind_ = Json::Kind::kInt;
        json.int_ = element.get_int64().value_unsafe();
        return;
      case element_type::UINT64:
      case element_type::DOUBLE:
        json.kind_ = Json::Kind::kDouble;
        json.double_ = element.get_double().value_unsafe();
        return;
      case element_type::STRING:
        json.kind_ = Json::Kind::kString;
        json.string_ = element.get_string().value_unsafe();
        return;
      case element_type::ARRAY:
        json.kind_ = Json::Kind::kArray;
        for (const simdjson::dom::element item : simdjson::dom::array(element)) {
          Build(item, json.items_.emplace_back());
        }
        return;
      case element_type::OBJECT:
        json.kind_ = Json::Kind::kObject;
        for (const auto [key, value] : simdjson::dom::object(element)) {
          Json& member = json.items_.emplace_back();
          member.key_ = key;
          Build(value, member);
        }
        return;
      default:
        return;
    }
  }
};

Json Json::Parse(std::string_view text) {
  const simdjson::padded_string padded(text);
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  simdjson::error_code error = parser.allocate(text.size(), kMaxDepth);
  if (error == simdjson::SUCCESS) error = parser.parse(padded).get(root);
  if (error == simdjson::DEPTH_ERROR) {
    throw TooDeep("an expression or a type is nested too deeply: the limit is " +
                  std::to_string(kMaxDepth) +
                  " levels of the plan's JSON, of which a call takes two");
  }
  MILLRACE_CHECK(error == simdjson::SUCCESS,
                 std::string("unreadable plan: ") + simdjson::error_message(error));
  Json json;
  JsonBuilder::Build(root, json);
  return json;
}

void Json::Expect(Kind kind) const {
  MILLRACE_CHECK(kind_ == kind, "the plan lacks a value, or has one of an unexpected kind" +
                                    (key_.empty() ? "" : " at " + key_));
}

bool Json::AsBool() const {
  Expect(Kind::kBool);
  return int_ != 0;
}

int64_t Json::AsInt64() const {
  Expect(Kind::kInt);
  return int_;
}

int Json::AsInt() const {
  MILLRACE_CHECK(std::in_range<int>(AsInt64()), "a number in the plan is out of range at " + key_);
  return static_cast<int>(int_);
}

double Json::AsDouble() const {
  return kind_ == Kind::kDouble ? double_ : static_cast<double>(AsInt64());
}

const std::string& Json::AsString() const {
  Expect(Kind::kString);
  return string_;
}

std::vector<int> Json::AsInts() const {
  std::vector<int> values;
  values.reserve(items_.size());
  for (const Json& item : items_) values.push_back(item.AsInt());
  return values;
}

const Json& Json::operator[](std::string_view key) const {
  static const Json kAbsent;
  if (!is_null()) Expect(Kind::kObject);
  for (const Json& member : items_) {
    if (member.key_ == key) return member;
  }
  return kAbsent;
}

std::string JsonQuote(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string quoted = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < 0x20) {
      quoted.append("\\u00").append({kHex[c >> 4], kHex[c & 15]});
    } else {
      if (c == '"' || c == '\\') quoted += '\\';
      quoted += c;
    }
  }
  return quoted + '"';
}

}  // namespace millrace
