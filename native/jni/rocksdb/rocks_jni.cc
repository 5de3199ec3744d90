// The entry points of millrace.runtime.state.RocksTier, which make up libmillrace_rocksdb.so. The
// handles of tiers and budgets are those of jni/storage_jni.cc.

#include <jni.h>

#include <memory>

#include "jni/guard.h"
#include "rocks/rocks_tier.h"

namespace millrace {
namespace {

using SharedMemory = std::shared_ptr<RocksMemory>;
using SharedTier = std::shared_ptr<Tier>;

RocksTier& TierOf(jlong handle) { return static_cast<RocksTier&>(*FromHandle<SharedTier>(handle)); }

}  // namespace

extern "C" {

JNIEXPORT jlong JNICALL Java_millrace_runtime_state_RocksTier_newMemory(JNIEnv* env, jclass,
                                                                        jlong budget) {
  return Guarded(env, [&] {
    return ToHandle(new SharedMemory(
        std::make_shared<RocksMemory>(FromHandle<std::shared_ptr<MemoryBudget>>(budget))));
  });
}

JNIEXPORT void JNICALL Java_millrace_runtime_state_RocksTier_freeMemory(JNIEnv*, jclass,
                                                                        jlong memory) {
  DeleteHandle<SharedMemory>(memory);
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_state_RocksTier_open(JNIEnv* env, jclass,
                                                                   jbyteArray folder,
                                                                   jbyteArray database_options,
                                                                   jbyteArray table_options,
                                                                   jlong memory) {
  return Guarded(env, [&] {
    const RocksSettings settings{FromJavaBytes(env, database_options),
                                 FromJavaBytes(env, table_options)};
    return ToHandle(new SharedTier(std::make_shared<RocksTier>(FromJavaBytes(env, folder), settings,
                                                               FromHandle<SharedMemory>(memory))));
  });
}

JNIEXPORT void JNICALL Java_millrace_runtime_state_RocksTier_checkpoint(JNIEnv* env, jclass,
                                                                        jlong tier,
                                                                        jbyteArray folder) {
  Guarded(env, [&] { TierOf(tier).Checkpoint(FromJavaBytes(env, folder)); });
}

JNIEXPORT void JNICALL Java_millrace_runtime_state_RocksTier_keepKeyGroups(JNIEnv* env, jclass,
                                                                           jlong tier, jint first,
                                                                           jint last) {
  Guarded(env, [&] { TierOf(tier).KeepKeyGroups(first, last); });
}

JNIEXPORT void JNICALL Java_millrace_runtime_state_RocksTier_free(JNIEnv*, jclass, jlong tier) {
  DeleteHandle<SharedTier>(tier);
}

}  // extern "C"
}  // namespace millrace
