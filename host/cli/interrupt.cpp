#include "host/cli/interrupt.hpp"

#include <csignal>
#include <cstdlib>
#include <thread>

namespace facewright::cli {

// A signal handler may not request a stop, so every thread blocks the signals and one more waits for them.
std::stop_token stop_on_interrupt() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  const std::stop_source source;
  std::thread([signals, source] {
    int signal = 0;
    sigwait(&signals, &signal);
    source.request_stop();
    sigwait(&signals, &signal);
    std::_Exit(EXIT_FAILURE);
  }).detach();
  return source.get_token();
}

}  // namespace facewright::cli
