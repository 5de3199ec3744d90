// REGEXP_EXTRACT with a literal pattern. Flink counterpart: SqlFunctionUtils.regexpExtract.
#include <pcre2.h>

#include <memory>
#include <new>

#include "functions/pattern/families.h"
#include "functions/pattern/regex_translation.h"
#include "functions/text/byte_search.h"
#include "functions/text/text.h"

namespace millrace {
namespace {

template <auto kFree>
struct Free {
  void operator()(auto* pointer) const { kFree(pointer); }
};

// Serves one operator, so one thread at a time.
class Regex {
 public:
  // Null if PCRE2 refuses the pattern.
  static std::shared_ptr<Regex> Compile(TranslatedRegex translated) {
    auto regex = std::make_shared<Regex>();
    int error = 0;
    PCRE2_SIZE error_offset = 0;
    // Backtracks just as Java does, so that no result rests on PCRE2's analysis of the pattern.
    regex->code_.reset(pcre2_compile(Bytes(translated.pattern), translated.pattern.size(),
                                     PCRE2_UTF | PCRE2_NO_AUTO_POSSESS, &error, &error_offset,
                                     nullptr));
    if (regex->code_ == nullptr) return nullptr;
    regex->jit_ = pcre2_jit_compile(regex->code_.get(), PCRE2_JIT_COMPLETE) == 0;
    regex->match_.reset(pcre2_match_data_create_from_pattern(regex->code_.get(), nullptr));
    regex->context_.reset(pcre2_match_context_create(nullptr));
    if (regex->match_ == nullptr || regex->context_ == nullptr) throw std::bad_alloc();
    pcre2_set_match_limit(regex->context_.get(), kMaxSteps);
    regex->translated_ = std::move(translated);
    return regex;
  }

  Partial<std::string_view> Extract(std::string_view text, size_t group) {
    const size_t required = FindText(text, translated_.required);
    if (required == text.npos) return std::nullopt;
    if (!IsValidUtf8(text)) return kLeaveToJvm;
    size_t start = required - std::min(required, translated_.max_lead);
    while (start > 0 && (text[start] & 0xC0) == 0x80) --start;

    const int groups =
        (jit_ ? pcre2_jit_match : pcre2_match)(code_.get(), Bytes(text), text.size(), start,
                                               PCRE2_NO_UTF_CHECK, match_.get(), context_.get());
    if (groups == PCRE2_ERROR_NOMATCH) return std::nullopt;
    if (groups <= 0) return kLeaveToJvm;
    const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(match_.get()) + 2 * group;
    if (group >= static_cast<size_t>(groups) || bounds[0] == PCRE2_UNSET) return std::nullopt;
    return text.substr(bounds[0], bounds[1] - bounds[0]);
  }

 private:
  // A search that takes longer goes to the JVM, so that native code never holds up a cancel.
  static constexpr uint32_t kMaxSteps = 100'000;

  static PCRE2_SPTR Bytes(std::string_view text) {
    return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
  }

  TranslatedRegex translated_;
  std::unique_ptr<pcre2_code, Free<pcre2_code_free>> code_;
  std::unique_ptr<pcre2_match_data, Free<pcre2_match_data_free>> match_;
  std::unique_ptr<pcre2_match_context, Free<pcre2_match_context_free>> context_;
  bool jit_ = false;
};

MaybeBinding BindRegexpExtract(const CallSite& site) {
  const Literal* pattern = site.literal(1);
  if (!site.operand_type(0).is_text() || !site.operand_type(1).is_text() || pattern == nullptr) {
    return std::nullopt;
  }
  Int128 group = 0;
  if (site.operands.size() == 3) {
    if (site.literal(2) == nullptr || site.operand_type(2).id != TypeId::kInt) return std::nullopt;
    group = site.literal(2)->integer();
  }
  std::optional<TranslatedRegex> translated = TranslateRegex(pattern->text());
  if (!translated || group < 0 || group > translated->group_count) return std::nullopt;
  std::shared_ptr<Regex> regex = Regex::Compile(std::move(*translated));
  if (regex == nullptr) return std::nullopt;
  return BindRows(
      [regex, index = static_cast<size_t>(group)](KernelCall& /*call*/, std::string_view text) {
        return regex->Extract(text, index);
      },
      {.can_defer = true, .costly = true, .java_objects = true});
}

}  // namespace

void RegisterRegexFunctions(FunctionRegistry& registry) {
  registry.Add("REGEXP_EXTRACT", 2, 3, BindRegexpExtract);
}

}  // namespace millrace
