#include "app/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

namespace entrosim {

ProgressDisplay::ProgressDisplay()
    : start_(std::chrono::steady_clock::now()),
      terminal_(isatty(STDERR_FILENO) == 1),
      next_(terminal_ ? 0.4 : 5) {}

double ProgressDisplay::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void ProgressDisplay::update(const Progress& progress) {
  const double now = seconds();
  if (now < next_) return;
  const std::string text = progress.text();
  if (!terminal_) {
    std::cerr << fmt::format("after {}: {}\n", duration_text(now), text);
    next_ = now + std::min(now, 600.0);
    return;
  }
  winsize window{};
  const int columns =
      ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
  const auto width = static_cast<std::size_t>(std::clamp(columns - 50, 0, 40));
  const auto filled = static_cast<std::size_t>(progress.share() * as_real(width));
  const std::string line =
      fmt::format("[{}{}] {}", std::string(filled, '#'), std::string(width - filled, '.'), text);
  std::cerr << "\r" + line.substr(0, static_cast<std::size_t>(columns - 1)) + "\x1b[K";
  drawn_ = true;
  next_ = now + 0.15;
}

void ProgressDisplay::clear() {
  if (drawn_) std::cerr << "\r\x1b[K";
  drawn_ = false;
}

}  // namespace entrosim
