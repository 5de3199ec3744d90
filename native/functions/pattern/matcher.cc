#include "functions/pattern/matcher.h"

#include <algorithm>
#include <new>
#include <utility>

#include "functions/text.h"
#include "functions/text/byte_search.h"

namespace millrace {
namespace {

constexpr size_t kMaxPatterns = 128;
constexpr size_t kMaxTextSize = 1 << 24;
constexpr uint32_t kMaxBacktrackingBytes = 1 << 20;

// PCRE2 cannot be interrupted, and its limit of steps holds for each start anew. A step may scan
// the whole text. So one call gets at most this product of starts, steps and bytes.
constexpr uint64_t kMaxWork = uint64_t{1} << 32;
constexpr uint64_t kFewSteps = 256;
constexpr uint64_t kMoreSteps = 8;
constexpr uint64_t kMaxSteps = 1 << 17;

bool IsBeyondBmp(char first_byte) { return static_cast<uint8_t>(first_byte) >= 0xF0; }

}  // namespace

RegexMatcher::RegexMatcher(RegexUse use)
    : use_(use),
      match_(pcre2_match_data_create(RegexTree::kMaxGroups + 1, nullptr)),
      context_(pcre2_match_context_create(nullptr)) {
  if (match_ == nullptr || context_ == nullptr) throw std::bad_alloc();
  bounds_ = pcre2_get_ovector_pointer(match_.get());
  pcre2_set_heap_limit(context_.get(), kMaxBacktrackingBytes / 1024);
  pcre2_set_callout(context_.get(), OnCallout, this);
}

RegexMatcher::~RegexMatcher() = default;

void RegexMatcher::Switch(KernelCall& call, std::string_view pattern) {
  pattern = RepairUtf8(pattern, call.arena);
  // A pattern that is too long to be supported must not stay.
  if (regex_ != nullptr && regex_->pattern().size() > RegexTree::kMaxPatternSize) {
    regexes_.erase(regexes_.find(std::exchange(regex_, nullptr)->pattern()));
  }
  if (const auto found = regexes_.find(pattern); found != regexes_.end()) {
    regex_ = found->second.get();
    return;
  }
  call.host.CheckCancelled();
  auto regex = std::make_unique<Regex>(pattern, use_, &call.host);
  if (regexes_.size() == kMaxPatterns) regexes_.clear();
  regex_ = regex.get();
  regexes_.emplace(regex_->pattern(), std::move(regex));
}

void RegexMatcher::Reset(KernelCall& call, std::string_view text) {
  host_ = &call.host;
  ascii_ = IsAscii(text);
  text_ = ascii_ ? text : RepairUtf8(text, call.arena);
  if (text_.empty()) text_ = "";
  begin_ = end_ = 0;
  found_ = false;
  const RegexTraits& traits = regex_->traits();
  gave_up_ = regex_->status() != RegexStatus::kSupported ||
             text_.size() > std::min(traits.max_text_size, kMaxTextSize);
  if (ascii_ || gave_up_) return;
  gave_up_ = traits.needs_ascii ||
             (traits.needs_bmp && std::any_of(text_.begin(), text_.end(), IsBeyondBmp));
  if (traits.has_word_boundary && !boundaries_) boundaries_.emplace(call.host);
}

bool RegexMatcher::GiveUp() {
  gave_up_ = true;
  return false;
}

bool RegexMatcher::Find() {
  if (gave_up_) return false;
  const RegexTraits& traits = regex_->traits();
  size_t from = end_;
  if (found_ && begin_ == end_) {  // Java then moves on by one UTF-16 unit.
    if (from == text_.size()) return false;
    if (IsBeyondBmp(text_[from]) && traits.matches_amid_character) return GiveUp();
    from += CharSize(text_[from]);
  }
  found_ = true;
  if (traits.literal.anchored) return from == 0 && Search(0);
  if (!traits.literal.required.empty()) {
    const size_t lead = FindText(text_.substr(from), traits.literal.required);
    Charge((std::min(lead, text_.size()) + 1) * traits.literal.required.size());
    if (lead == text_.npos) return false;
    if (traits.literal.is_whole) {
      begin_ = from + lead;
      end_ = begin_ + traits.literal.required.size();
      return true;
    }
    from += lead - std::min(lead, traits.literal.max_lead);
    while (IsContinuation(text_[from])) --from;
  }
  const Regex::ByteRun* run = regex_->byte_run();
  return ascii_ && run != nullptr ? FindByteRun(*run, from) : Search(from);
}

bool RegexMatcher::FindByteRun(const Regex::ByteRun& run, size_t from) {
  const char* const text = text_.data();
  const size_t size = text_.size();
  const bool* const members = run.members.data();
  while (from < size && !members[static_cast<uint8_t>(text[from])]) ++from;
  if (from == size) return false;
  begin_ = from++;
  while (run.repeats && from < size && members[static_cast<uint8_t>(text[from])]) ++from;
  end_ = from;
  return true;
}

// Tries many starts per call with few steps each, and fewer starts with more steps if need be.
bool RegexMatcher::Search(size_t from) {
  const Regex::Program& program = regex_->ProgramFor(ascii_, text_.size() - from);
  if (program.code == nullptr) return GiveUp();
  const uint64_t size = text_.size() + 1;
  const size_t last_start = regex_->traits().literal.anchored ? 0 : text_.size();
  uint64_t steps = kFewSteps;
  while (from <= last_start) {
    size_t last = last_start;
    if ((last - from + 1) * steps * size > kMaxWork) {
      last = from + std::max<uint64_t>(kMaxWork / (steps * size), 1) - 1;
    }
    while (last < text_.size() && IsContinuation(text_[last])) --last;
    const size_t next = last + (last < text_.size() ? CharSize(text_[last]) : 1);
    const int result = Run(program, from, last, static_cast<uint32_t>(steps));
    Charge(((result > 0 ? bounds_[0] + 1 : next) - from) * steps * size);
    if (result > 0) {
      begin_ = bounds_[0];
      end_ = bounds_[1];
      return true;
    }
    if (result == PCRE2_ERROR_NOMATCH) {
      from = next;
    } else if (result == PCRE2_ERROR_MATCHLIMIT && steps < kMaxSteps &&
               steps * kMoreSteps * size <= kMaxWork) {
      steps *= kMoreSteps;
    } else if (result == PCRE2_ERROR_JIT_STACKLIMIT && stack_ == nullptr) {
      stack_.reset(
          pcre2_jit_stack_create(kMaxBacktrackingBytes / 8, kMaxBacktrackingBytes, nullptr));
      if (stack_ == nullptr) return GiveUp();
      pcre2_jit_stack_assign(context_.get(), nullptr, stack_.get());
    } else {
      return GiveUp();
    }
  }
  return false;
}

int RegexMatcher::Run(const Regex::Program& program, size_t from, size_t last, uint32_t steps) {
  pcre2_set_match_limit(context_.get(), steps);
  pcre2_set_offset_limit(context_.get(), last == text_.size() ? PCRE2_UNSET : last);
  return (program.jit ? pcre2_jit_match : pcre2_match)(
      program.code.get(), reinterpret_cast<PCRE2_SPTR>(text_.data()), text_.size(), from,
      PCRE2_NO_UTF_CHECK, match_.get(), context_.get());
}

void RegexMatcher::Charge(uint64_t work) {
  work_ += work;
  if (work_ < kMaxWork) return;
  work_ = 0;
  host_->CheckCancelled();
}

int RegexMatcher::OnCallout(pcre2_callout_block* block, void* self) {
  const RegexMatcher& matcher = *static_cast<RegexMatcher*>(self);
  const auto anchor = static_cast<Anchor>(block->callout_number);
  const size_t offset = block->current_position;
  if (anchor == Anchor::kPreviousEnd) return offset == matcher.end_ ? 0 : 1;
  const bool wanted = anchor == Anchor::kWordBoundary || anchor == Anchor::kUnicodeWordBoundary;
  const bool unicode = anchor >= Anchor::kUnicodeWordBoundary;
  return matcher.boundaries_->IsAt(matcher.text_, offset, unicode) == wanted ? 0 : 1;
}

std::optional<std::string_view> RegexMatcher::Group(uint32_t group) const {
  if (group == 0) return text_.substr(begin_, end_ - begin_);
  const PCRE2_SIZE* bounds = bounds_ + size_t{2} * regex_->Slot(group);
  if (bounds[0] == PCRE2_UNSET) return std::nullopt;
  return text_.substr(bounds[0], bounds[1] - bounds[0]);
}

std::optional<Regex> LiteralRegex(const CallSite& site, size_t operand, RegexUse use) {
  const Literal* pattern = site.literal(operand);
  if (pattern == nullptr || !IsValidUtf8(pattern->text())) return std::nullopt;
  return Regex(pattern->text(), use, nullptr);
}

}  // namespace millrace
