// The entry points of millrace.runtime.state.NativeStorage. The handle of a budget or a tier points
// to a std::shared_ptr, so Java and C++ may let go of it in any order.

#include <jni.h>

#include <array>
#include <memory>
#include <new>

#include "core/memory_budget.h"
#include "jni/guard.h"
#include "state/state_store.h"
#include "state/tier_snapshot.h"

namespace millrace {
namespace {

using SharedBudget = std::shared_ptr<MemoryBudget>;
using SharedTier = std::shared_ptr<Tier>;

// Calls a Java object's `long openSpillTier()`. Threading: threads that the JVM knows.
class SpillOpener {
 public:
  SpillOpener(JNIEnv* env, jobject storage)
      : open_(env->GetMethodID(env->GetObjectClass(storage), "openSpillTier", "()J")) {
    CheckJava(env);
    env->GetJavaVM(&jvm_);
    storage_ = env->NewGlobalRef(storage);
    if (storage_ == nullptr) throw std::bad_alloc();
  }
  SpillOpener(const SpillOpener&) = delete;
  SpillOpener& operator=(const SpillOpener&) = delete;
  ~SpillOpener() { env()->DeleteGlobalRef(storage_); }

  SharedTier Open() const {
    const jlong tier = env()->CallLongMethod(storage_, open_);
    CheckJava(env());
    return FromHandle<SharedTier>(tier);
  }

 private:
  JNIEnv* env() const {
    void* env = nullptr;
    jvm_->GetEnv(&env, JNI_VERSION_1_8);
    return static_cast<JNIEnv*>(env);
  }

  jmethodID open_;
  JavaVM* jvm_ = nullptr;
  jobject storage_ = nullptr;
};

}  // namespace

extern "C" {

JNIEXPORT jlong JNICALL Java_millrace_runtime_state_NativeStorage_newBudget(JNIEnv* env, jclass,
                                                                            jlong limit) {
  return Guarded(env,
                 [&] { return ToHandle(new SharedBudget(std::make_shared<MemoryBudget>(limit))); });
}

JNIEXPORT void JNICALL Java_millrace_runtime_state_NativeStorage_chargeThisThreadTo(JNIEnv*, jclass,
                                                                                    jlong budget) {
  BudgetOfThisThread() = FromHandle<SharedBudget>(budget);
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_state_NativeStorage_used(JNIEnv*, jclass,
                                                                       jlong budget) {
  return FromHandle<SharedBudget>(budget)->used();
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_state_NativeStorage_peak(JNIEnv*, jclass,
                                                                       jlong budget) {
  return FromHandle<SharedBudget>(budget)->peak();
}

JNIEXPORT void JNICALL Java_millrace_runtime_state_NativeStorage_freeBudget(JNIEnv*, jclass,
                                                                            jlong budget) {
  DeleteHandle<SharedBudget>(budget);
}

JNIEXPORT void JNICALL Java_millrace_runtime_state_NativeStorage_setBudget(JNIEnv* env, jclass,
                                                                           jlong store,
                                                                           jlong budget,
                                                                           jobject storage) {
  Guarded(env, [&] {
    FromHandle<StateStore>(store).SetBudget(
        FromHandle<SharedBudget>(budget),
        [opener = std::make_shared<SpillOpener>(env, storage)] { return opener->Open(); });
  });
}

JNIEXPORT void JNICALL Java_millrace_runtime_state_NativeStorage_useTier(JNIEnv* env, jclass,
                                                                         jlong store, jlong tier) {
  Guarded(env, [&] { FromHandle<StateStore>(store).UseTier(FromHandle<SharedTier>(tier)); });
}

JNIEXPORT void JNICALL Java_millrace_runtime_state_NativeStorage_writeBack(JNIEnv* env, jclass,
                                                                           jlong store) {
  Guarded(env, [&] { FromHandle<StateStore>(store).WriteBack(); });
}

JNIEXPORT void JNICALL Java_millrace_runtime_state_NativeStorage_endBatch(JNIEnv* env, jclass,
                                                                          jlong store) {
  Guarded(env, [&] { FromHandle<StateStore>(store).EndBatch(); });
}

JNIEXPORT void JNICALL Java_millrace_runtime_state_NativeStorage_readStatistics(JNIEnv* env, jclass,
                                                                                jlong store,
                                                                                jlongArray to) {
  const StateStatistics& statistics = FromHandle<StateStore>(store).statistics();
  const std::array figures{static_cast<jlong>(statistics.lookups),
                           static_cast<jlong>(statistics.misses),
                           static_cast<jlong>(statistics.spilled_bytes)};
  env->SetLongArrayRegion(to, 0, figures.size(), figures.data());
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_state_NativeStorage_snapshotOfTier(
    JNIEnv* env, jclass, jlong tier, jint first, jint last, jint max_parallelism) {
  return Guarded(env, [&] {
    const KeyGroups groups{static_cast<uint32_t>(first), static_cast<uint32_t>(last),
                           static_cast<uint32_t>(max_parallelism)};
    return ToHandle(SnapshotOfTier(FromHandle<SharedTier>(tier)->Freeze(), groups).release());
  });
}

}  // extern "C"
}  // namespace millrace
