#include "app/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <iostream>

namespace entrosim {

ProgressDisplay::ProgressDisplay()
    : start_(std::chrono::steady_clock::now()),
      terminal_(isatty(STDERR_FILENO) == 1),
      next_(terminal_ ? 0.4 : 2) {}

double ProgressDisplay::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void ProgressDisplay::update(const Progress& progress) {
  if (seconds() >= next_) draw(progress.text(), progress.share());
}

void ProgressDisplay::update(const std::string& stage) {
  if (seconds() >= next_) draw(stage, std::nullopt);
}

void ProgressDisplay::draw(const std::string& text, std::optional<double> share) {
  const double now = seconds();
  if (!terminal_) {
    std::cerr << fmt::format("after {}: {}\n", duration_text(now), text);
    next_ = now + std::min(now, 600.0);
    return;
  }
  winsize window{};
  const int columns =
      ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
  const auto width = static_cast<std::size_t>(std::clamp(columns - 50, 0, 40));
  const auto filled = static_cast<std::size_t>(share.value_or(0) * as_real(width));
  const std::string line = share ? fmt::format("[{}{}] {}", std::string(filled, '#'),
                                               std::string(width - filled, '.'), text)
                                 : fmt::format("[{:.0f} s] {}", now, text);
  std::cerr << "\r" + line.substr(0, static_cast<std::size_t>(columns - 1)) + "\x1b[K";
  drawn_ = true;
  next_ = now + 0.15;
}

void ProgressDisplay::clear() {
  if (drawn_) std::cerr << "\r\x1b[K";
  drawn_ = false;
}

StageDisplay::StageDisplay() {
  const auto tick = [this](const std::stop_token& stop) {
    ProgressDisplay display;
    std::condition_variable_any never;
    for (std::unique_lock lock(mutex_); !stop.stop_requested();) {
      display.update(stage_);
      never.wait_for(lock, stop, std::chrono::milliseconds(100), [] { return false; });
    }
  };
  try {
    ticker_ = std::jthread(tick);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the work needs no thread
  }
}

void StageDisplay::show(const std::string& stage) {
  const std::scoped_lock lock(mutex_);
  stage_ = stage;
}

}  // namespace entrosim
