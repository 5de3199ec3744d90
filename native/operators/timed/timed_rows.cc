#include "operators/timed/timed_rows.h"

#include <utility>

#include "core/errors.h"

namespace millrace {

void TimedRows::Declare(StateRegistry& state, const Options& options) {
  Serializer element = Serializer::Row(options.row_type, options.input);
  if (options.has_marks) {
    element = Serializer::Tuple({element, Serializer::Scalar(TypeId::kBoolean)});
  }
  Type list = Type::Of(TypeId::kArray);
  list.children = {options.row_type};
  table_ = &state.AddSortedMapTable({.name = options.name,
                                     .kind = FlinkStateKind::kMap,
                                     .key = options.key,
                                     .map_key = Type::Of(TypeId::kBigInt),
                                     .value = std::move(list),
                                     .shape = {sizeof(TimedRowHeader), 1},
                                     .encoding = "rows by time and turn",
                                     .mirror = {.map_key = Serializer::Scalar(TypeId::kBigInt),
                                                .value = Serializer::List(std::move(element)),
                                                .mapping = std::string(kTimedRowsMapping)}});
}

void TimedRows::Mark(KeyEntry* rows, Member* row) {
  if (IsMarked(row)) return;
  const TimedRowHeader header{.count = HeaderOf(row).count, .mark = 1};
  Store(table_->Write(rows, row), header);
}

bool TimedRows::Append(KeyEntry* rows, int64_t time, std::string_view row, bool mark) {
  Member* newest = table_->GetOrAdd(rows, Key::Of(TimedRowKey(time, TimedRowKey::kNewest).bytes()));
  const TimedRowHeader before = HeaderOf(newest);
  if (before.count == TimedRowKey::kNewest) {
    throw UserError("java.lang.IllegalStateException",
                    "One key has more than 4,294,967,295 rows with the same time.");
  }
  if (before.count != 0) {
    const TimedRowKey key(time, before.count - 1);
    Write(rows, table_->AddToReplace(rows, Key::Of(key.bytes())), {.mark = before.mark},
          Read(newest));
  }
  Write(rows, newest, {.count = before.count + 1, .mark = mark ? 1U : 0U}, row);
  return before.count == 0;
}

Member* TimedRows::FirstFrom(KeyEntry* rows, int64_t time) {
  table_->ReadFrom(rows, std::string(TimedRowKey(time, 0).bytes()), 1, page_);
  return page_.empty() ? nullptr : page_.front();
}

Member* TimedRows::Require(KeyEntry* rows, const TimedRowKey& key) {
  Member* row = Get(rows, key);
  MILLRACE_CHECK(row != nullptr, "a time has lost one of its rows");
  return row;
}

void TimedRows::Write(KeyEntry* rows, Member* member, TimedRowHeader header, std::string_view row) {
  Store(table_->Write(rows, member), header);
  table_->WriteBlob(rows, member, 0, row);
}

}  // namespace millrace
