// The native half of BatchSlicer.java.
#include <jni.h>

#include <algorithm>
#include <span>

#include "core/batch.h"
#include "core/errors.h"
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

JNIEXPORT jlong JNICALL Java_millrace_runtime_edge_BatchSlicer_gather(JNIEnv* env, jclass,
                                                                      jlong handle, jlong address,
                                                                      jintArray java_rows,
                                                                      jint first, jint count) {
  return Guarded(env, [&] {
    auto& slicer = FromHandle<BatchSlicer>(handle);
    const auto& batch = FromHandle<Batch>(address);
    slicer.arena.Reset();
    const std::span rows(slicer.arena.Allocate<uint32_t>(AllRows(count).size()), count);
    env->GetIntArrayRegion(java_rows, first, count, reinterpret_cast<jint*>(rows.data()));
    CheckJava(env);
    MILLRACE_CHECK(std::ranges::all_of(rows, [&](uint32_t row) { return row < batch.size; }),
                   "a row lies outside its batch");
    slicer.slice = batch.Gather(rows, slicer.arena);
    return ToHandle(&slicer.slice);
  });
}

JNIEXPORT void JNICALL Java_millrace_runtime_edge_BatchSlicer_destroy(JNIEnv*, jclass,
                                                                      jlong handle) {
  DeleteHandle<BatchSlicer>(handle);
}

}  // extern "C"
}  // namespace millrace
