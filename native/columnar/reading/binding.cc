#include "columnar/reading/binding.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "columnar/reading/refusal.h"
#include "core/map_types.h"

namespace millrace::reading {
namespace {

using parquet::schema::GroupNode;
using parquet::schema::Node;
using Source = Field::Source;

const Json& MatchOfPart(const Json& match, size_t index) {
  static const Json kNone;
  const std::span<const Json> parts = match["children"].items();
  return index < parts.size() ? parts[index] : kNone;
}

const GroupNode& AsGroup(const Node& node) {
  if (!node.is_group()) throw Refusal("its field " + node.name() + " has no parts");
  return static_cast<const GroupNode&>(node);
}

bool HasIds(const GroupNode& group) {
  for (int i = 0; i < group.field_count(); ++i) {
    const Node& field = *group.field(i);
    if (field.field_id() >= 0 || (field.is_group() && HasIds(AsGroup(field)))) return true;
  }
  return false;
}

bool HasText(const Type& type) {
  return type.is_text() || std::ranges::any_of(type.children, HasText);
}

// The position of the field that passes, or -1.
template <typename Test>
int FindOnly(const GroupNode& group, Test test) {
  int found = -1;
  for (int i = 0; i < group.field_count(); ++i) {
    if (!test(*group.field(i))) continue;
    Require(found < 0, "two of its fields have the same name or id");
    found = i;
  }
  return found;
}

int FindIgnoringCase(const GroupNode& group, std::string_view name) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  Require(std::ranges::all_of(name, [](char c) { return (c & 0x80) == 0; }),
          "it lacks a field whose name Java may match in another case");
  return FindOnly(
      group, [&](const Node& it) { return std::ranges::equal(it.name(), name, {}, lower, lower); });
}

// By the format's rules for lists from before it had three levels.
bool IsOwnElement(const Node& repeated, const Node& list) {
  return !repeated.is_group() || AsGroup(repeated).field_count() != 1 ||
         repeated.name() == "array" || repeated.name() == list.name() + "_tuple";
}

class Binder {
 public:
  Binder(const Scan& scan, const parquet::SchemaDescriptor& schema)
      : scan_(scan), schema_(schema), has_ids_(HasIds(*schema.group_node())) {}

  Binding Bind(const Json& matches, const Demand& demand, std::span<const Column> constants) {
    Field root{.type = &scan_.type, .source = Source::kRow, .is_read = true};
    BindFields(root, *schema_.group_node(), matches, demand, constants);
    return {std::move(root), std::move(leaves_)};
  }

 private:
  bool IsRoot(const Node* node) const { return node == schema_.group_node(); }

  int Find(const GroupNode& group, const Json& match) const {
    const Json& id = match["id"];
    if (has_ids_ && !id.is_null()) {
      return FindOnly(group, [&](const Node& it) { return it.field_id() == id.AsInt(); });
    }
    if (match["name"].is_null()) return -1;
    const std::string& name = match["name"].AsString();
    const int exact = FindOnly(group, [&](const Node& it) { return it.name() == name; });
    const bool only_exact =
        scan_.conventions == Conventions::kIceberg || (scan_.is_flink() && IsRoot(&group));
    if (exact >= 0 || only_exact) return exact;
    const int similar = FindIgnoringCase(group, name);
    Require(similar < 0 || scan_.is_flink(), "a field's name has another case");
    return similar;
  }

  void BindFields(Field& row, const GroupNode& group, const Json& match, const Demand& demand,
                  std::span<const Column> constants) {
    const size_t first_leaf = leaves_.size();
    for (size_t i = 0; i < row.type->children.size(); ++i) {
      const Type& type = row.type->children[i];
      const Json& part = MatchOfPart(match, i);
      const Demand& wanted = demand.field(i);
      Field field{.type = &type, .is_read = !wanted.is_nothing()};
      if (!part["constant"].is_null()) {
        // Iceberg asks a row's first field whether the row is NULL, and a constant says no.
        Require(i < constants.size() && (row.levels.defined == 0 || leaves_.size() > first_leaf),
                "a constant is in a collection, or leads a row that may be NULL");
        field.source = Source::kConstant;
        field.constant = constants[i];
        row.parts.push_back(std::move(field));
        continue;
      }
      const int found = Find(group, part);
      // Flink checks a nested field by its position, and reads it by its name.
      Require(!scan_.is_flink() || IsRoot(&group) || std::cmp_equal(found, i),
              "a nested row has other fields than its type, or in another order");
      if (found >= 0) {
        const Node& node = *group.field(found);
        Require(!node.is_repeated(), "a field repeats, but is no list");
        field = BindNode(type, node, row.levels, part, wanted,
                         i < constants.size() ? constants[i].children() : std::span<Column>());
      } else {
        Require(type.nullable, "it lacks a field that is NOT NULL");
      }
      row.parts.push_back(std::move(field));
    }
  }

  Field BindNode(const Type& type, const Node& node, Levels levels, const Json& match,
                 const Demand& demand, std::span<const Column> constants = {}) {
    if (node.is_optional()) ++levels.defined;
    Field field{.type = &type, .is_read = !demand.is_nothing(), .levels = levels};
    field.refuses_nulls = !type.nullable && scan_.conventions == Conventions::kDelta;
    const size_t first_leaf = leaves_.size();
    if (type.id == TypeId::kRow) {
      field.source = Source::kRow;
      Require(node.logical_type()->is_none(), "a field is no row");
      BindFields(field, AsGroup(node), match, demand, constants);
      Require(leaves_.size() > first_leaf, "a nested row has none of its type's fields");
    } else if (!type.children.empty()) {
      field.source = Source::kCollection;
      BindCollection(field, AsGroup(node), match);
    } else {
      field.source = Source::kLeaf;
      if (node.is_group()) throw Refusal("its field " + node.name() + " has parts");
      const int column = schema_.ColumnIndex(node);
      Require(column >= 0, "two of its columns have the same path");
      leaves_.push_back(
          {column, Conversion::Choose(*schema_.Column(column), type, !IsRoot(node.parent()), scan_),
           field.is_read ? Leaf::Need::kValues : Leaf::Need::kNothing});
    }
    if (field.source == Source::kLeaf) {
      field.leaf = static_cast<int>(first_leaf);
    } else if (field.is_read && (field.source == Source::kCollection || levels.defined > 0)) {
      field.leaf = LeafForLevels(first_leaf);
    }
    return field;
  }

  void BindCollection(Field& field, const GroupNode& group, const Json& match) {
    const Type& type = *field.type;
    const bool is_array = type.id == TypeId::kArray;
    Require(group.field_count() == 1 && group.field(0)->is_repeated() &&
                (is_array ? group.logical_type()->is_list() : group.logical_type()->is_map()),
            "a field is no list or map");
    const Node& repeated = *group.field(0);
    const auto defined = static_cast<int16_t>(field.levels.defined + 1);
    const Levels within{defined, defined, static_cast<int16_t>(field.levels.depth + 1)};
    const auto add = [&](const Type& part, const Node& node) {
      Require(&node == &repeated || !node.is_repeated(), "an element repeats, but is no list");
      field.parts.push_back(BindNode(part, node, within, MatchOfPart(match, field.parts.size()),
                                     field.is_read ? Demand::Everything() : Demand::Nothing()));
    };
    if (!is_array) {
      const GroupNode& entry = AsGroup(repeated);
      Require(entry.field_count() == 2, "a map has no keys or no values");
      add(type.children[0], *entry.field(0));
      add(MapValueType(type), *entry.field(1));
    } else if (IsOwnElement(repeated, group)) {
      const bool for_all_readers = !repeated.is_group();
      Require(for_all_readers || !(scan_.is_flink() || scan_.conventions == Conventions::kPaimon),
              "the connector may fail on a list of rows that has two levels");
      add(type.children[0], repeated);
    } else {
      add(type.children[0], *AsGroup(repeated).field(0));
    }
    // Iceberg's arrays are objects, but the texts in them are bytes, which a column cannot say.
    field.java_objects = is_array && scan_.conventions == Conventions::kIceberg && !HasText(type);
  }

  // Among the leaves from `first` on: one that is read anyway, or else a cheap one.
  int LeafForLevels(size_t first) {
    const auto cost = [&](const Leaf& leaf) {
      return std::tuple(leaf.need == Leaf::Need::kNothing,
                        schema_.Column(leaf.column)->max_repetition_level(),
                        leaf.conversion.layout == Layout::kBytes);
    };
    Leaf& leaf = *std::ranges::min_element(std::span(leaves_).subspan(first), {}, cost);
    leaf.need = std::max(leaf.need, Leaf::Need::kLevels);
    return static_cast<int>(&leaf - leaves_.data());
  }

  const Scan& scan_;
  const parquet::SchemaDescriptor& schema_;
  const bool has_ids_;
  std::vector<Leaf> leaves_;
};

}  // namespace

Binding Bind(const Scan& scan, const parquet::SchemaDescriptor& schema, const Json& matches,
             const Demand& demand, std::span<const Column> constants) {
  return Binder(scan, schema).Bind(matches, demand, constants);
}

}  // namespace millrace::reading
