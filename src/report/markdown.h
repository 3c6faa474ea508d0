#pragma once

#include "report/summary.h"

namespace regreen {

// GitHub refuses a longer body.
constexpr std::size_t kLongestMarkdown = 60'000;

// Anyone's text for within a line. It mentions no one, and links and marks up nothing but its own code spans.
std::string markdown_text(std::string_view text);

std::string markdown_code(std::string_view text);

// A fenced block of about `room` bytes at most.
std::string markdown_block(std::string_view text, std::size_t room, std::string_view language = "");

// A list, with the first one's detail.
std::string markdown_of(const Findings& findings);

// Its status, evidence and findings.
std::string markdown_of(const Summary::Task& task);

// Totals, causes, and the evidence for as many tasks as fit.
std::string markdown_of(const Summary& summary, std::size_t room = kLongestMarkdown);

}  // namespace regreen
