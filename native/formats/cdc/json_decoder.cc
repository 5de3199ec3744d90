#include "formats/cdc/json_decoder.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "formats/cdc/changes.h"
#include "formats/cdc/json_dialect.h"
#include "formats/cdc/metadata_column.h"
#include "formats/cdc/name_filter.h"
#include "formats/cdc/unchanged_fields.h"
#include "formats/json/field_decoder.h"
#include "formats/json/types.h"

namespace millrace::cdc {
namespace {

// The first members of a payload, and those of a message that has a schema.
enum : size_t { kBefore, kAfter, kOperation };
enum : size_t { kSchema, kPayload };

constexpr size_t kLongestKeptSchema = size_t{256} << 10;

class JsonDecoder final : public Decoder {
 public:
  JsonDecoder(const CodecSpec& spec, DecodedRows& rows);

  bool Decode(std::string_view message) override;
  bool DecodeNull() override { return true; }
  void Learn(const Json& lesson) override { filter_.Learn(lesson); }

 private:
  struct PlacedMetadata {
    MetadataColumn column;
    std::optional<size_t> member;  // Of the payload; or else the schema.
  };

  const char* ScanWithSchema(const char* at);
  const char* SkipSchema(const char* at);
  const char* ScanPayload(const char* at);
  const char* ScanImages(const char* at, Images& images);
  bool Apply(uint32_t first);
  bool DecodeMetadata(uint32_t first);

  const JsonDialect& dialect_;
  const bool has_schema_;
  const bool ignores_errors_;
  DecodedRows& rows_;
  json::DecodeContext context_;
  json::Scanner& scanner_ = context_.scanner;
  json::FieldDecoder image_;
  UnchangedFields unchanged_;
  NameFilter filter_;
  json::Members root_members_;
  json::Members members_;
  std::vector<PlacedMetadata> metadata_;
  std::string last_schema_;  // A valid object, or empty.

  // Of the message in hand.
  const char* schema_ = nullptr;
  std::vector<const char*> values_;  // Of `members_`; nullptr for one that is missing.
  std::array<Images, 2> images_;
};

JsonDecoder::JsonDecoder(const CodecSpec& spec, DecodedRows& rows)
    : dialect_(JsonDialect::Of(spec)),
      has_schema_(spec.settings["schemaInclude"].AsBool()),
      ignores_errors_(spec.settings["ignoreParseErrors"].AsBool()),
      rows_(rows),
      context_(json::DecodeOptions::Of(spec), rows.arena()),
      image_(json::LeavesOf(rows.root(), spec.settings["physicalFields"].AsInt()), context_),
      unchanged_(image_.members(), rows.root(), scanner_),
      filter_(spec.settings["filters"]) {
  for (const std::string_view name : {"schema", "payload"}) root_members_.Add(name);
  for (const auto name : {dialect_.before, dialect_.after, dialect_.operation}) members_.Add(name);
  for (size_t field = image_.members().size(); field < spec.row_type.names.size(); ++field) {
    const std::string& key = spec.row_type.names[field];
    const auto metadata = std::ranges::find(dialect_.metadata, key, &Metadata::key);
    if (metadata == dialect_.metadata.end()) {
      throw CodecRefusal("the native codec does not know the metadata " + key);
    }
    metadata_.push_back({{*metadata, rows.root().parts()[field], context_}, std::nullopt});
    if (metadata->in_payload || !has_schema_) {
      metadata_.back().member = members_.Add(metadata->member);
    }
  }
  values_.resize(members_.size());
}

bool JsonDecoder::Decode(std::string_view message) {
  if (message.empty()) return true;
  const char* at = scanner_.Begin(message);
  if (at == nullptr) return false;
  if (const auto verdict = filter_.Judge(at, scanner_); verdict != NameFilter::Verdict::kPass) {
    return verdict == NameFilter::Verdict::kDrop;
  }
  const uint32_t first = rows_.size();
  schema_ = nullptr;
  std::ranges::fill(values_, nullptr);
  images_ = {};
  return (has_schema_ ? ScanWithSchema(at) : ScanPayload(at)) != nullptr && Apply(first);
}

const char* JsonDecoder::ScanWithSchema(const char* at) {
  return root_members_.Scan(at, scanner_, [&](size_t member, const char* value) {
    if (member == kPayload) return ScanPayload(value);
    schema_ = value;
    return SkipSchema(value);
  });
}

// The schema is most of a message, and seldom changes.
const char* JsonDecoder::SkipSchema(const char* at) {
  if (!last_schema_.empty() && std::string_view(at, scanner_.end()).starts_with(last_schema_)) {
    return at + last_schema_.size();
  }
  const char* end = scanner_.SkipValue(at, 0);
  if (end != nullptr && *at == '{' && static_cast<size_t>(end - at) <= kLongestKeptSchema) {
    last_schema_.assign(at, end);
  }
  return end;
}

const char* JsonDecoder::ScanPayload(const char* at) {
  return members_.Scan(at, scanner_, [&](size_t member, const char* value) {
    values_[member] = value;
    return member < kOperation ? ScanImages(value, images_[member]) : scanner_.SkipValue(value, 0);
  });
}

const char* JsonDecoder::ScanImages(const char* at, Images& images) {
  if (json::IsNull(at)) return at + 4;
  images.first = rows_.size();
  const auto scan_image = [&](const char* image) {
    const std::optional<uint32_t> row = rows_.Add();
    ++images.count;
    return row ? image_.DecodeObject(image, *row) : nullptr;
  };
  return dialect_.has_arrays ? scanner_.ScanItems<'[', ']'>(at, scan_image) : scan_image(at);
}

bool JsonDecoder::Apply(uint32_t first) {
  std::string_view name;
  if (values_[kOperation] == nullptr || scanner_.ScanString(values_[kOperation], name) == nullptr) {
    return false;
  }
  const auto known = std::ranges::find(dialect_.operations, name, &OperationName::name);
  if (known == dialect_.operations.end()) {
    // Flink converts the metadata even of a message that has no changes.
    const bool idle = !name.empty() && name == dialect_.idle_operation;
    const bool sure = ignores_errors_ || (idle && rows_.Add() && DecodeMetadata(first));
    rows_.Truncate(first);
    return sure;
  }
  auto [before, after] = images_;
  if (dialect_.is_terse && known->operation == Operation::kDelete) std::swap(before, after);
  if (dialect_.is_terse && known->operation == Operation::kUpdate &&
      !unchanged_.Fill(values_[kBefore], before, after)) {
    return false;
  }
  return MakeChanges(known->operation, before, after, rows_) && DecodeMetadata(first);
}

bool JsonDecoder::DecodeMetadata(uint32_t first) {
  return std::ranges::all_of(metadata_, [&](PlacedMetadata& metadata) {
    const char* value = metadata.member ? values_[*metadata.member] : schema_;
    return metadata.column.Decode(value, first, rows_.size());
  });
}

}  // namespace

std::unique_ptr<Decoder> MakeJsonDecoder(const CodecSpec& spec, DecodedRows& rows) {
  json::RequireJsonType(spec.row_type);
  return std::make_unique<JsonDecoder>(spec, rows);
}

}  // namespace millrace::cdc
