// Java reads and writes these structures in place, at the offsets in NativeMemory.java and
// BatchSplitter.java. The library does not build, or does not load, if they are not so.
#include <jni.h>

#include <cstddef>
#include <string_view>

#include "core/batch.h"
#include "core/unaligned.h"
#include "operators/exchange.h"

namespace millrace {

static_assert(kMaxBatchRows == 4096);
static_assert(offsetof(Batch, columns) == 0 && offsetof(Batch, kinds) == 8 &&
              offsetof(Batch, timestamps) == 16 && offsetof(Batch, size) == 28);
static_assert(offsetof(Column, values) == 0 && offsetof(Column, nulls) == 8 &&
              offsetof(Column, nanos) == 16 && offsetof(Column, fields) == 24 &&
              offsetof(Column, java_objects) == 37 && sizeof(Column) == 40);
static_assert(offsetof(ExchangePart, batch) == 0 && offsetof(ExchangePart, rows) == 8 &&
              offsetof(ExchangePart, size) == 16 && offsetof(ExchangePart, channel) == 20 &&
              sizeof(ExchangePart) == 24);
static_assert(sizeof(std::string_view) == 16);

extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* /*vm*/, void* /*reserved*/) {
  const std::string_view view = "size first, as in libstdc++";
  return Load<size_t>(&view) == view.size() ? JNI_VERSION_1_8 : JNI_ERR;
}

}  // namespace millrace
