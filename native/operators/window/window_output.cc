#include "operators/window/window_output.h"

#include <string_view>
#include <vector>

#include "core/row_codec.h"

namespace millrace {
namespace {

void Unpack(const Batch& rows, Selection windows, const PackedRows& packed, Arena& arena,
            Output& out) {
  std::vector<uint32_t> sources;
  std::vector<const char*> results;
  const auto flush = [&] {
    if (sources.empty()) return;
    arena.Reset();
    const Batch gathered = rows.Gather(sources, arena);
    const auto fields = DecodeRows(packed.type, results, Demand::Everything(), arena);
    std::vector<Column> columns(gathered.fields().begin(), gathered.fields().end());
    columns.insert(columns.erase(columns.begin() + packed.field), fields.begin(), fields.end());
    out.Emit(Batch::Of(columns, gathered.size));
    sources.clear();
    results.clear();
  };
  for (const uint32_t window : windows) {
    std::string_view unread = rows.columns[packed.field].data<std::string_view>()[window];
    while (!unread.empty()) {
      sources.push_back(window);
      results.push_back(unread.data() + sizeof(uint64_t));
      unread.remove_prefix(sizeof(uint64_t) + Load<uint64_t>(unread.data()));
      if (sources.size() == packed.batch_size) flush();
    }
  }
  flush();
}

}  // namespace

void EmitWindows(const Batch& rows, Selection not_empty, const std::optional<PackedRows>& packed,
                 Output& out) {
  Arena arena;
  if (packed) return Unpack(rows, not_empty, *packed, arena, out);
  out.Emit(not_empty.size() == rows.size ? rows : rows.Gather(not_empty, arena));
}

}  // namespace millrace
