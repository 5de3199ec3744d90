// MD5, the SHAs and UUID. Flink counterparts: StringCallGen and BinaryStringDataUtil.hash.
// OpenSSL's oldest interface picks the CPU's fastest code too, and links none of the rest of it.
#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/md5.h>
#include <openssl/sha.h>
#include <sys/random.h>

#include <array>
#include <cerrno>

#include "core/errors.h"
#include "functions/number/numbers.h"
#include "functions/text/families.h"
#include "functions/text/radix_encodings.h"

static_assert(OPENSSL_VERSION_MAJOR >= 3, "Earlier versions are not under the Apache License.");

namespace millrace {
namespace {

using Algorithm = Text (*)(Text bytes, Arena& arena);

template <typename Context, auto kInit, auto kUpdate, auto kFinal, size_t kSize>
Text Digest(Text bytes, Arena& arena) {
  Context context;
  std::array<unsigned char, kSize> digest;
  kInit(&context);
  kUpdate(&context, bytes.data(), bytes.size());
  kFinal(digest.data(), &context);
  char* digits = arena.Allocate<char>(2 * kSize);
  return {digits, PutHex<'a'>({reinterpret_cast<const char*>(digest.data()), kSize}, digits)};
}

constexpr Algorithm kMd5 = Digest<MD5_CTX, MD5_Init, MD5_Update, MD5_Final, 16>;
constexpr Algorithm kSha1 = Digest<SHA_CTX, SHA1_Init, SHA1_Update, SHA1_Final, 20>;
constexpr Algorithm kSha224 = Digest<SHA256_CTX, SHA224_Init, SHA224_Update, SHA224_Final, 28>;
constexpr Algorithm kSha256 = Digest<SHA256_CTX, SHA256_Init, SHA256_Update, SHA256_Final, 32>;
constexpr Algorithm kSha384 = Digest<SHA512_CTX, SHA384_Init, SHA384_Update, SHA384_Final, 48>;
constexpr Algorithm kSha512 = Digest<SHA512_CTX, SHA512_Init, SHA512_Update, SHA512_Final, 64>;

// What Java knows as "SHA-" + number, if anything.
Algorithm ShaNumbered(int64_t number) {
  switch (number) {
    case 1:
      return kSha1;
    case 224:
      return kSha224;
    case 256:
      return kSha256;
    case 384:
      return kSha384;
    case 512:
      return kSha512;
    default:
      return nullptr;
  }
}

MaybeBinding BindAlgorithm(const CallSite& site, Algorithm algorithm) {
  if (!site.operand_type(0).is_text() && !site.operand_type(0).is_binary()) return std::nullopt;
  return BindRows(
      [algorithm](KernelCall& call, Text bytes) { return algorithm(bytes, call.arena); },
      kGivesString);
}

template <Algorithm kAlgorithm>
MaybeBinding BindDigest(const CallSite& site) {
  return BindAlgorithm(site, kAlgorithm);
}

Partial<Text> Sha2(KernelCall& call, Text bytes, int64_t bits) {
  const Algorithm algorithm = ShaNumbered(bits);
  if (algorithm == nullptr) return kLeaveToJvm;
  return algorithm(bytes, call.arena);
}

// Flink's operator does not even open with a literal that names no SHA-2.
MaybeBinding BindSha2(const CallSite& site) {
  if (!IsInteger(site.operand_type(1))) return std::nullopt;
  if (const Literal* bits = site.literal(1)) {
    const Algorithm algorithm = ShaNumbered(static_cast<int64_t>(bits->integer()));
    if (algorithm == nullptr || algorithm == kSha1) return std::nullopt;
    return BindAlgorithm(site, algorithm);
  }
  if (!site.operand_type(0).is_text() && site.operands[1].literal == nullptr) return std::nullopt;
  return WithOperandTypes(
      BindRows<Sha2>({.can_fail = true, .can_defer = true, .java_objects = true}), site,
      {site.operand_type(0), Type::Of(TypeId::kBigInt)});
}

// Like Java's, these cannot be predicted.
void FillWithRandomBytes(char* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = getrandom(bytes + done, size - done, 0);
    MILLRACE_CHECK(count >= 0 || errno == EINTR, "the system gives no random bytes");
    done += std::max<ssize_t>(count, 0);
  }
}

void RandomUuids(KernelCall& call) {
  constexpr size_t kBytes = 16;
  constexpr size_t kCharacters = 36;
  call.Begin();
  char* bytes = call.arena.Allocate<char>(kBytes * call.rows.size());
  FillWithRandomBytes(bytes, kBytes * call.rows.size());
  for (const uint32_t row : call.rows) {
    bytes[6] = static_cast<char>((bytes[6] & 0x0F) | 0x40);  // The version.
    bytes[8] = static_cast<char>((bytes[8] & 0x3F) | 0x80);  // The variant.
    char* end = call.arena.Allocate<char>(kCharacters + 1);
    call.result.data<Text>()[row] = {end, kCharacters};
    for (const size_t group : {4, 2, 2, 2, 6}) {
      end = PutHex<'a'>({bytes, group}, end);
      *end++ = '-';
      bytes += group;
    }
  }
}

}  // namespace

void RegisterDigests(FunctionRegistry& registry) {
  constexpr KernelTraits kRandom{.java_objects = true, .varies = true};
  registry.Add("MD5", 1, BindDigest<kMd5>);
  registry.Add("SHA1", 1, BindDigest<kSha1>);
  registry.Add("SHA224", 1, BindDigest<kSha224>);
  registry.Add("SHA256", 1, BindDigest<kSha256>);
  registry.Add("SHA384", 1, BindDigest<kSha384>);
  registry.Add("SHA512", 1, BindDigest<kSha512>);
  registry.Add("SHA2", 2, BindSha2);
  registry.Add("UUID", 0, BindTexts<RandomUuids, kRandom>);
}

}  // namespace millrace
