// The native half of BatchSlicer.java.
#include <jni.h>

#include "core/batch.h"
#include "jni/guard.h"

namespace millrace {
namespace {

struct BatchSlicer {
  Arena arena;
  Batch slice;
};

}  // namespace

extern "C" {

JNIEXPORT jlong JNICALL Java_millrace_runtime_edge_BatchSlicer_create(JNIEnv* env, jclass) {
  return Guarded(env, [] { return ToHandle(new BatchSlicer()); });
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_edge_BatchSlicer_slice(JNIEnv* env, jclass,
                                                                     jlong handle, jlong batch,
                                                                     jint first, jint count) {
  return Guarded(env, [&] {
    auto& slicer = FromHandle<BatchSlicer>(handle);
    slicer.arena.Reset();
    slicer.slice = FromHandle<Batch>(batch).Slice(first, count, slicer.arena);
    return ToHandle(&slicer.slice);
  });
}

JNIEXPORT void JNICALL Java_millrace_runtime_edge_BatchSlicer_destroy(JNIEnv*, jclass,
                                                                      jlong handle) {
  DeleteHandle<BatchSlicer>(handle);
}

}  // extern "C"
}  // namespace millrace
