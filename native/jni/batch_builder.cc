// The native half of BatchBuilder.java: columns that Java fills, one row at a time.
#include <jni.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "core/batch.h"
#include "core/demand.h"
#include "core/json.h"
#include "jni/guard.h"

namespace millrace {
namespace {

template <typename T>
bool AllZero(const T* values, uint32_t size) {
  return std::all_of(values, values + size, [](T value) { return value == T{}; });
}

class BatchBuilder {
 public:
  BatchBuilder(Type row_type, const Demand& demand, uint32_t capacity)
      : row_type_(std::move(row_type)),
        fields_(MakeFields(row_type_, demand, capacity)),
        timestamps_(MakeColumn(bigint_, Demand::Everything(), capacity)),
        buffers_(Batch::Of(fields_, capacity)) {
    buffers_.kinds = buffer_arena_.Allocate<RowKind>(capacity);
    buffers_.timestamps = &timestamps_;
    Clear(capacity);
  }

  // Where Java writes. A field that is not demanded has no `nulls`.
  const Batch& buffers() const { return buffers_; }

  char* AllocateBytes(size_t size) { return batch_arena_.Allocate<char>(size); }

  const Batch& Build(uint32_t size) {
    built_ = Batch::Of(BuildFields(row_type_, fields_, size), size);
    if (!AllZero(buffers_.kinds, size)) built_.kinds = buffers_.kinds;
    if (std::memchr(timestamps_.nulls, 0, size) != nullptr) built_.timestamps = &timestamps_;
    return built_;
  }

  // Makes the first `size` rows NULL again.
  void Clear(uint32_t size) {
    batch_arena_.Reset();
    ClearColumns(fields_, size);
    ClearColumns({&timestamps_, 1}, size);
  }

 private:
  Column MakeColumn(const Type& type, const Demand& demand, uint32_t capacity) {
    Column column{.layout = type.layout()};
    if (demand.is_nothing()) return column;
    column.nulls = buffer_arena_.Allocate<uint8_t>(capacity);
    if (type.is_timestamp()) column.nanos = buffer_arena_.Allocate<int32_t>(capacity);
    if (column.layout == Layout::kFields) {
      column.fields = MakeFields(type, demand, capacity).data();
      column.field_count = static_cast<uint32_t>(type.children.size());
    } else {
      const size_t bytes = capacity * ValueWidth(column.layout);
      column.values = std::memset(buffer_arena_.AllocateAligned(bytes), 0, bytes);
    }
    return column;
  }

  std::span<Column> MakeFields(const Type& type, const Demand& demand, uint32_t capacity) {
    const std::span fields(buffer_arena_.Allocate<Column>(type.children.size()),
                           type.children.size());
    for (size_t i = 0; i < fields.size(); ++i) {
      new (&fields[i]) Column(MakeColumn(type.children[i], demand.field(i), capacity));
    }
    return fields;
  }

  std::span<Column> BuildFields(const Type& type, std::span<const Column> buffers, uint32_t size) {
    const std::span built(batch_arena_.Allocate<Column>(buffers.size()), buffers.size());
    for (size_t i = 0; i < built.size(); ++i) {
      new (&built[i]) Column(BuildColumn(type.children[i], buffers[i], size));
    }
    return built;
  }

  Column BuildColumn(const Type& type, Column column, uint32_t size) {
    if (column.nulls == nullptr) return Column::Absent(type, batch_arena_);
    column.nulls = NullsIfAny(column.nulls, size);
    if (column.nanos != nullptr && AllZero(column.nanos, size)) column.nanos = nullptr;
    column.java_objects = column.java_objects && column.layout == Layout::kBytes;
    if (column.field_count != 0) column.fields = BuildFields(type, column.children(), size).data();
    return column;
  }

  static void ClearColumns(std::span<Column> columns, uint32_t size) {
    for (Column& column : columns) {
      if (column.nulls == nullptr) continue;
      std::fill_n(column.nulls, size, 1);
      if (column.nanos != nullptr) std::fill_n(column.nanos, size, 0);
      column.java_objects = true;  // Until Java meets a binary value.
      ClearColumns(column.children(), size);
    }
  }

  const Type row_type_;
  const Type bigint_ = Type::Of(TypeId::kBigInt);
  Arena buffer_arena_;  // Never reset.
  Arena batch_arena_;
  const std::span<Column> fields_;
  Column timestamps_;
  Batch buffers_;
  Batch built_;
};

}  // namespace

extern "C" {

JNIEXPORT jlong JNICALL Java_millrace_runtime_edge_BatchBuilder_create(JNIEnv* env, jclass,
                                                                       jbyteArray type,
                                                                       jbyteArray demand,
                                                                       jint capacity) {
  return Guarded(env, [&] {
    return ToHandle(new BatchBuilder(Type::FromJson(FromJavaJson(env, type)),
                                     Demand::FromJson(FromJavaJson(env, demand)), capacity));
  });
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_edge_BatchBuilder_buffers(JNIEnv*, jclass,
                                                                        jlong handle) {
  return ToHandle(&FromHandle<BatchBuilder>(handle).buffers());
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_edge_BatchBuilder_allocate(JNIEnv* env, jclass,
                                                                         jlong handle, jint size) {
  return Guarded(env,
                 [&] { return ToHandle(FromHandle<BatchBuilder>(handle).AllocateBytes(size)); });
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_edge_BatchBuilder_build(JNIEnv* env, jclass,
                                                                      jlong handle, jint size) {
  return Guarded(env, [&] { return ToHandle(&FromHandle<BatchBuilder>(handle).Build(size)); });
}

JNIEXPORT void JNICALL Java_millrace_runtime_edge_BatchBuilder_clear(JNIEnv*, jclass, jlong handle,
                                                                     jint size) {
  FromHandle<BatchBuilder>(handle).Clear(size);
}

JNIEXPORT void JNICALL Java_millrace_runtime_edge_BatchBuilder_destroy(JNIEnv*, jclass,
                                                                       jlong handle) {
  DeleteHandle<BatchBuilder>(handle);
}

}  // extern "C"
}  // namespace millrace
