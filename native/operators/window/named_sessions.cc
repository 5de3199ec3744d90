// Each window is its own home. Only Flink reads the map of them.
#include <array>
#include <utility>

#include "core/errors.h"
#include "operators/window/sessions.h"

namespace millrace {
namespace {

class NamedSessions final : public Sessions {
 public:
  explicit NamedSessions(SessionSpec spec) : Sessions(std::move(spec)) {}

  PlacedRows Place(const Batch& batch, std::span<const Key> keys, int64_t watermark, Host& /*host*/,
                   Arena& arena) override {
    const Column& starts = batch.columns[spec().start_field];
    const Column& ends = batch.columns[spec().windows.field];
    const std::span<KeyEntry*> maps = table_->Probe(keys, {}, arena);
    auto* rows = arena.Allocate<uint32_t>(batch.size);
    auto* home_keys = arena.Allocate<Key>(batch.size);
    auto* homes = arena.Allocate<int64_t>(batch.size);
    size_t count = 0;
    for (uint32_t row = 0; row < batch.size; ++row) {
      if (starts.IsNull(row) || ends.IsNull(row)) {
        throw UserError("java.lang.RuntimeException", "A row's session is NULL.");
      }
      const Window window{starts.data<int64_t>()[row], ends.data<int64_t>()[row]};
      if (spec().windows.HasFired(window.end, watermark)) continue;
      const Key name = NameOf(window);
      if (table_->Get(maps[row], name) == nullptr) {
        table_->WriteBlob(maps[row], table_->Add(maps[row], name), 0, name.bytes());
        SetTimer(keys[row], window);
      }
      rows[count] = row;
      home_keys[count] = WithStart(keys[row], window.start);
      home_keys[count].data = arena.Copy(home_keys[count].bytes()).data();
      homes[count++] = window.end;
    }
    return {{rows, count}, {{home_keys, count}, {homes, count}}, {homes, count}};
  }

 private:
  NamespaceForm DeclareWindows(StateRegistry& state, const Type& key) override {
    const Type window = Type::Row({Type::Of(TypeId::kBigInt), Type::Of(TypeId::kBigInt)});
    table_ = &state.AddMapTable(
        {.name = std::string(kStateName),
         .kind = FlinkStateKind::kMap,
         .key = key,
         .map_key = window,
         .value = window,
         .shape = {.blob_count = 1},
         .encoding = "window -> window",
         .mirror = {.map_key = Serializer::TimeWindow(), .value = Serializer::TimeWindow()}});
    return {NamespaceForm::Kind::kSession};
  }

  // As Flink writes it. Valid until the next call.
  Key NameOf(Window window) {
    name_ = {__builtin_bswap64(static_cast<uint64_t>(window.start)),
             __builtin_bswap64(static_cast<uint64_t>(window.end))};
    return Key::Of({reinterpret_cast<const char*>(name_.data()), sizeof(name_)});
  }

  ClosedSessions Close(std::span<const Key> timer_keys, std::span<const Key> keys,
                       std::span<const int64_t> starts, std::span<const int64_t> ends,
                       Arena& arena) override {
    const std::span<KeyEntry*> maps = table_->Probe(keys, {}, arena);
    for (size_t i = 0; i < maps.size(); ++i) {
      if (Member* member = table_->Get(maps[i], NameOf({starts[i], ends[i]}))) {
        table_->Remove(maps[i], member);
      }
    }
    return {{timer_keys, ends}, starts, ends};
  }

  MapTable* table_ = nullptr;
  std::array<uint64_t, 2> name_ = {};
};

}  // namespace

std::unique_ptr<Sessions> MakeNamedSessions(SessionSpec spec) {
  return std::make_unique<NamedSessions>(std::move(spec));
}

}  // namespace millrace
