// Numbers as java.util.Formatter prints them in Locale.US.
#pragma once

#include <cstdint>

#include "core/settings.h"
#include "functions/text.h"
#include "functions/text/printf_format.h"
#include "functions/text_buffer.h"

namespace millrace {

// For %d, %o and %x. The last two print a negative value as an unsigned one of `bits` bits.
PrintfOutcome PrintfInteger(const PrintfSpecifier& specifier, int64_t value, int bits,
                            TextBuffer& out);

// For %e, %f and %g.
void PrintfFloat(const PrintfSpecifier& specifier, double value, JvmTraits jvm, TextBuffer& out);

}  // namespace millrace
