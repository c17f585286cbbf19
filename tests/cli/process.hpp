// Runs the facewright command as a user does.
#pragma once

#include <fcntl.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <string>
#include <vector>

#include "tests/io/scratch_folder.hpp"

namespace facewright::test {

struct Finished {
  int status = 0;  ///< Negative: the signal that ended it
  std::string out;
  std::string err;
};

struct Setting {
  bool terminal = false;  ///< For stderr
  int signal = 0;         ///< Sent once stderr shows anything
};

/// The status of a program that is not there.
inline constexpr int no_such_program = 127;

/// Runs the program that the first word names, in the given folder.
inline Finished run_program(const std::filesystem::path& folder, std::vector<std::string> words, Setting setting = {}) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  const ScratchFolder streams;
  const std::filesystem::path out = streams / "out";
  int reader = -1;
  int writer = -1;
  if (std::array<int, 2> ends{}; !setting.terminal && pipe(ends.data()) == 0) {
    reader = ends[0];
    writer = ends[1];
  } else if (openpty(&reader, &writer, nullptr, nullptr, nullptr) != 0) {
    throw std::runtime_error("cannot open a terminal");
  }

  const pid_t child = fork();
  if (child < 0) throw std::runtime_error("cannot start a process");
  if (child == 0) {
    dup2(creat(out.c_str(), 0600), STDOUT_FILENO);
    dup2(writer, STDERR_FILENO);
    if (chdir(folder.c_str()) == 0) execvp(arguments[0], arguments.data());
    _exit(no_such_program);
  }
  close(writer);

  Finished finished;
  std::array<char, 4096> bytes{};
  for (ssize_t count = 0; (count = read(reader, bytes.data(), bytes.size())) > 0;) {
    if (finished.err.empty() && setting.signal != 0) kill(child, setting.signal);
    finished.err.append(bytes.data(), count);
  }
  close(reader);
  int status = 0;
  waitpid(child, &status, 0);
  finished.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  finished.out = text_of(out);
  return finished;
}

inline Finished run_facewright(const std::filesystem::path& folder, std::vector<std::string> words,
                               Setting setting = {}) {
  words.insert(words.begin(), FACEWRIGHT_COMMAND);
  return run_program(folder, std::move(words), setting);
}

}  // namespace facewright::test
