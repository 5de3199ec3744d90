#include "mirror/export.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include "core/errors.h"
#include "mirror/mapping.h"
#include "state/record_reader.h"

namespace millrace {
namespace {

constexpr size_t kPieceSize = size_t{64} << 10;

// Entries in Flink's framing. A state's number comes before its entries. The top bit of a key says
// that another number follows that entry, or the end mark.
class EntryWriter {
 public:
  explicit EntryWriter(const ByteSink& out) : out_(out) {}

  void Add(uint32_t state, std::string_view key, std::string_view value) {
    if (std::max(key.size(), value.size()) > std::numeric_limits<int32_t>::max()) {
      throw UserError("java.io.IOException", "An entry exceeds Flink's limit of 2 GiB.");
    }
    if (state != state_) Announce(state);
    if (held_.size() >= kPieceSize) Flush();
    last_key_ = held_.size() + 4;
    AppendSized(key, held_);
    AppendSized(value, held_);
  }

  void Finish() {
    if (state_ == kEndMark) return;
    Announce(kEndMark);
    Flush();
  }

 private:
  static constexpr uint32_t kEndMark = 0xFFFF;

  void Announce(uint32_t state) {
    if (state_ != kEndMark) held_[last_key_] = static_cast<char>(held_[last_key_] | 0x80);
    AppendNumber(state_ = state, 2, held_);
  }

  void Flush() {
    out_(held_);
    held_.clear();
  }

  const ByteSink& out_;
  std::string held_;  // Includes the latest entry.
  size_t last_key_ = 0;
  uint32_t state_ = kEndMark;
};

class TableExport final : ItemSink<FlinkItem> {
 public:
  TableExport(const MirroredTable& table, std::string key_group, RecordReader& in, EntryWriter& out)
      : table_(table), key_group_(std::move(key_group)), in_(in), out_(out) {}

  void Run() {
    if (table_.records == RecordKind::kTimer) {
      while (in_.HasRecords()) ExportTimer();
      return;
    }
    if (table_.is_derived()) return Skip();
    const std::unique_ptr<Mapping> mapping = Mapping::For(table_);
    while (in_.HasRecords()) {
      // A key's items may be spread over consecutive records.
      std::string key = key_group_ + ReadKey();
      if (key != key_) EndKey(*mapping);
      key_ = std::move(key);
      for (uint32_t count = ReadItemCount(); count > 0; --count) mapping->Export(ReadItem(), *this);
    }
    EndKey(*mapping);
  }

 private:
  void Skip() {
    while (in_.HasRecords()) {
      ReadKey();
      for (uint32_t count = ReadItemCount(); count > 0; --count) ReadItem();
    }
  }

  uint32_t ReadItemCount() { return table_.records == RecordKind::kValue ? 1 : in_.ReadCount(); }

  // With its namespace, as Flink writes both.
  std::string ReadKey() {
    std::string key;
    const NamespaceForm& form = table_.namespace_form;
    const std::string stored = in_.ReadKey();
    const size_t row_size = stored.size() - form.key_suffix();
    AppendSized(std::string_view(stored).substr(0, row_size), key);
    if (!table_.has_namespace) return key + '\0';
    const uint64_t number = in_.ReadLong();
    if (form.kind == NamespaceForm::Kind::kTimeWindow) AppendNumber(number - form.size, 8, key);
    if (form.kind == NamespaceForm::Kind::kSession) {
      AppendNumber(Load<uint64_t>(stored.data() + row_size), 8, key);
    }
    AppendNumber(number, 8, key);
    return key;
  }

  void ExportTimer() {
    const std::string key = ReadKey();
    std::string timer = key_group_;
    AppendNumber(in_.ReadLong() ^ kTimerSignBit, 8, timer);
    out_.Add(table_.first_state, timer + key, {});
  }

  TableItem ReadItem() {
    TableItem item;
    if (table_.records == RecordKind::kMap || table_.records == RecordKind::kMultiset) {
      item.map_key = in_.ReadBytes();
    }
    if (table_.has_ttl) item.written = in_.ReadLong();
    item.value.fixed = in_.ReadRaw(table_.shape.fixed_size);
    item.value.blobs.resize(table_.shape.blob_count);
    for (std::string& blob : item.value.blobs) blob = in_.ReadBytes();
    return item;
  }

  void EndKey(Mapping& mapping) {
    if (key_.empty()) return;
    mapping.EndExportedKey(*this);
    WriteHeldValue();
  }

  // A list is one value, with commas between its elements.
  void Add(const FlinkItem& item) override {
    const FlinkStateKind kind = table_.states.at(item.state).kind;
    if (kind == FlinkStateKind::kList && held_state_ == item.state) {
      held_value_ += ',';
    } else {
      WriteHeldValue();
      held_state_ = item.state;
      held_key_.assign(key_).append(item.map_key);
    }
    if (kind == FlinkStateKind::kMap) held_value_ += item.value ? '\0' : '\1';
    if (!item.value) return;
    if (table_.has_ttl) AppendNumber(item.written, 8, held_value_);
    held_value_ += *item.value;
  }

  void WriteHeldValue() {
    if (held_state_) out_.Add(table_.first_state + *held_state_, held_key_, held_value_);
    held_state_.reset();
    held_value_.clear();
  }

  const MirroredTable& table_;
  const std::string key_group_;
  RecordReader& in_;
  EntryWriter& out_;
  std::string key_;
  std::optional<uint32_t> held_state_;
  std::string held_key_;
  std::string held_value_;
};

}  // namespace

void ExportKeyGroup(std::span<const MirroredTable> tables, uint32_t key_group,
                    uint32_t max_parallelism, ByteSource& section, const ByteSink& out) {
  std::string prefix;
  AppendNumber(key_group, KeyGroupWidth(max_parallelism), prefix);
  RecordReader in(section, key_group, max_parallelism);
  EntryWriter entries(out);
  while (const auto description = in.NextTable()) {
    const auto table = std::ranges::find(tables, *description, &MirroredTable::description);
    if (table == tables.end()) in.Refuse("is corrupt: it has a table that its manifest lacks");
    try {
      TableExport(*table, prefix, in, entries).Run();
    } catch (const UnreadableEntry& problem) {
      in.Refuse(std::string("has an entry that ") + problem.what());
    }
  }
  entries.Finish();
}

}  // namespace millrace
