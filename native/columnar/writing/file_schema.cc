#include "columnar/writing/file_schema.h"

#include <string>

#include "columnar/writing/compressor.h"
#include "core/errors.h"

namespace millrace::writing {
namespace {

using parquet::LogicalType;
using parquet::schema::GroupNode;
using parquet::schema::NodePtr;

std::shared_ptr<const LogicalType> AnnotationOf(const SchemaNode& node) {
  const std::string& name = node.annotation;
  if (name.empty()) return LogicalType::None();
  if (name == "STRING") return LogicalType::String();
  if (name == "DATE") return LogicalType::Date();
  if (name == "UUID") return LogicalType::UUID();
  if (name == "LIST") return LogicalType::List();
  if (name == "MAP") return LogicalType::Map();
  MILLRACE_CHECK(node.arguments.size() == 2, "unknown annotation " + name);
  const std::string& first = node.arguments[0];
  const std::string& second = node.arguments[1];
  if (name == "DECIMAL") return LogicalType::Decimal(std::stoi(first), std::stoi(second));
  if (name == "INTEGER") return LogicalType::Int(std::stoi(first), second == "true");
  using Unit = LogicalType::TimeUnit;
  const Unit::unit unit =
      first == "MILLIS" ? Unit::MILLIS : (first == "MICROS" ? Unit::MICROS : Unit::NANOS);
  if (name == "TIME") return LogicalType::Time(second == "true", unit);
  return LogicalType::Timestamp(second == "true", unit, /*is_from_converted_type=*/false,
                                /*force_set_converted_type=*/unit != Unit::NANOS);
}

// Parquet C++ annotates a MAP_KEY_VALUE group as a MAP too, of which parquet-java warns for each
// file that it opens. No public member takes that back.
struct NodeAccess : parquet::schema::Node {
  static void DropLogicalType(Node& node) {
    node.*& NodeAccess::logical_type_ = LogicalType::None();
  }
};

NodePtr NodeOf(const SchemaNode& node, const WriteSpec& spec) {
  const auto repetition = static_cast<parquet::Repetition::type>(node.repetition);
  if (node.leaf >= 0) {
    const Leaf& leaf = spec.leaves[node.leaf];
    return parquet::schema::PrimitiveNode::Make(
        node.name, repetition, AnnotationOf(node), static_cast<parquet::Type::type>(leaf.physical),
        leaf.physical == Physical::kFixed ? static_cast<int>(leaf.width) : -1, node.id);
  }
  parquet::schema::NodeVector children;
  children.reserve(node.children.size());
  for (const SchemaNode& child : node.children) children.push_back(NodeOf(child, spec));
  if (node.annotation != "MAP_KEY_VALUE") {
    return GroupNode::Make(node.name, repetition, children,
                           node.annotation.empty() ? nullptr : AnnotationOf(node), node.id);
  }
  NodePtr group = GroupNode::Make(node.name, repetition, children,
                                  parquet::ConvertedType::MAP_KEY_VALUE, node.id);
  NodeAccess::DropLogicalType(*group);
  return group;
}

}  // namespace

FileSchema::FileSchema(const WriteSpec& spec) : spec(spec) {
  descriptor.Init(NodeOf(spec.root, spec));
  if (spec.version2_pages) {
    dictionary_encoding = parquet::Encoding::PLAIN;
    index_encoding = parquet::Encoding::RLE_DICTIONARY;
  }
  properties = parquet::WriterProperties::Builder()
                   .version(parquet::ParquetVersion::PARQUET_1_0)
                   ->created_by(CREATED_BY_VERSION " (build millrace)")
                   ->compression(ArrowCodec(spec.codec))
                   ->build();
}

}  // namespace millrace::writing
