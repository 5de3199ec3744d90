// The native half of PartitionSorter.java.
#include <jni.h>

#include <memory>
#include <vector>

#include "core/batch.h"
#include "core/json.h"
#include "formats/partition_groups.h"
#include "jni/guard.h"

namespace millrace {
namespace {

struct PartitionSorter {
  std::vector<int> keys;
  Arena arena;
  Batch sorted;
};

}  // namespace

extern "C" {

JNIEXPORT jlong JNICALL Java_millrace_runtime_edge_PartitionSorter_create(JNIEnv* env, jclass,
                                                                          jbyteArray keys) {
  return Guarded(env, [&] {
    auto sorter = std::make_unique<PartitionSorter>();
    sorter->keys = FromJavaJson(env, keys).AsInts();
    return ToHandle(sorter.release());
  });
}

// Returns the sorted batch.
JNIEXPORT jlong JNICALL Java_millrace_runtime_edge_PartitionSorter_sort(JNIEnv* env, jclass,
                                                                        jlong handle, jlong address,
                                                                        jintArray group_ends) {
  return Guarded(env, [&] {
    auto& [keys, arena, sorted] = FromHandle<PartitionSorter>(handle);
    const auto& batch = FromHandle<Batch>(address);
    arena.Reset();
    const PartitionGroups groups = GroupByPartition(batch.Project(keys, arena), batch.size, arena);
    sorted = groups.ends.size() == 1 ? batch : batch.Gather(groups.rows, arena);
    env->SetIntArrayRegion(group_ends, 0, static_cast<jsize>(groups.ends.size()),
                           reinterpret_cast<const jint*>(groups.ends.data()));
    return ToHandle(&sorted);
  });
}

JNIEXPORT void JNICALL Java_millrace_runtime_edge_PartitionSorter_destroy(JNIEnv*, jclass,
                                                                          jlong handle) {
  DeleteHandle<PartitionSorter>(handle);
}

}  // extern "C"
}  // namespace millrace
