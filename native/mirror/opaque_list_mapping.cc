#include "mirror/opaque_list_mapping.h"

#include <algorithm>
#include <map>
#include <utility>

#include "operators/aggregate/opaque_states.h"

namespace millrace {
namespace {

class OpaqueListMapping final : public Mapping {
 public:
  // A snapshot need not have a map's members in order. Flink's list is one value anyway.
  void Export(TableItem item, ItemSink<FlinkItem>& /*out*/) override {
    if (item.map_key == kListLengthKey) return;
    std::string key = std::exchange(item.map_key, {});
    elements_.emplace(std::move(key), std::move(item));
  }

  void EndExportedKey(ItemSink<FlinkItem>& out) override {
    for (const auto& [key, item] : elements_) {
      out.Add({.written = item.written, .value = item.value.blobs.at(0)});
    }
    elements_.clear();
  }

  void Import(const FlinkItem& item, ItemSink<TableItem>& out) override {
    written_ = length_ == 0 ? item.written : std::max(written_, item.written);
    out.Add({ListElementKey(length_++),
             item.written,
             {.blobs = {std::string(item.value.value_or(""))}}});
  }

  void EndImportedKey(ItemSink<TableItem>& out) override {
    if (length_ == 0) return;
    out.Add({std::string(kListLengthKey), written_, {.blobs = {ListLengthValue(length_)}}});
    length_ = 0;
  }

 private:
  std::map<std::string, TableItem> elements_;
  uint64_t length_ = 0;
  int64_t written_ = 0;  // The latest of the key's elements.
};

}  // namespace

std::unique_ptr<Mapping> MakeOpaqueListMapping() { return std::make_unique<OpaqueListMapping>(); }

}  // namespace millrace
