#include "os/local_listener.hpp"

#include <array>
#include <deque>

#include "os/windows/files.hpp"
#include "os/windows/pipe.hpp"
#include "os/windows/user.hpp"

// Windows does not say which instance of a pipe a caller gets, so each connection has a pipe of its
// own. They are numbered, and a caller takes the first that is free, which keeps them in order.

namespace cistern::os {
namespace {

constexpr std::uint64_t kWaitingPipes = 16;

/// The content of the listener's file.
struct Notice {
  std::array<wchar_t, 64> stem{};  ///< Of the pipes' names. It ends with a zero.
  std::uint64_t oldest = 0;        ///< The first that has not been accepted.

  std::wstring pipe(std::uint64_t number) const {
    return stem.data() + (L'-' + hex_digits(number));
  }
};

bool has_caller(HANDLE pipe) {
  if (ConnectNamedPipe(pipe, nullptr) != FALSE) return false;
  const DWORD state = GetLastError();
  if (state == ERROR_PIPE_CONNECTED || state == ERROR_NO_DATA) return true;  // It may have left.
  if (state != ERROR_PIPE_LISTENING) throw_error(state);
  return false;
}

}  // namespace

struct LocalListener::State {
  ~State() {
    for (Object& pipe : pipes) close_pipe(pipe.release());
  }

  void post() const {
    OVERLAPPED start{};
    DWORD count = 0;
    check(WriteFile(file.get(), &notice, sizeof notice, &count, &start));
  }

  Notice notice;
  Object file;
  std::deque<Object> pipes;
};

LocalListener::LocalListener(const std::filesystem::path& path)
    : state_(std::make_unique<State>()) {
  Notice& notice = state_->notice;
  new_pipe_name().copy(notice.stem.data(), notice.stem.size() - 1);
  for (std::uint64_t number = 0; number < kWaitingPipes; ++number) {
    state_->pipes.push_back(make_pipe(notice.pipe(number)));
  }
  // A file that was removed while a caller had it open keeps its name until that one is done.
  const Deadline deadline = Deadline::clock::now() + std::chrono::seconds(1);
  while (!(state_->file = open_file(path, GENERIC_WRITE, OPEN_ALWAYS))) {
    if (GetLastError() != ERROR_ACCESS_DENIED || Deadline::clock::now() > deadline) throw_error();
    Sleep(1);
  }
  state_->post();
}

LocalListener::~LocalListener() = default;

std::optional<Handle> LocalListener::accept() {
  auto& [notice, file, pipes] = *state_;
  if (!has_caller(pipes.front().get())) return std::nullopt;
  pipes.push_back(make_pipe(notice.pipe(notice.oldest + pipes.size())));
  Object connection = std::move(pipes.front());
  pipes.pop_front();
  ++notice.oldest;
  state_->post();
  return handle_of(connection.release());
}

std::optional<Handle> connect_to(const std::filesystem::path& path) {
  const Object file = open_file(path, GENERIC_READ, OPEN_EXISTING);
  if (!file) throw_error();
  Notice notice;
  DWORD count = 0;
  check(ReadFile(file.get(), &notice, sizeof notice, &count, nullptr));
  notice.stem.back() = 0;

  bool listening = false;
  for (std::uint64_t next = 0; count == sizeof notice && next < kWaitingPipes; ++next) {
    if (Object pipe = open_pipe(notice.pipe(notice.oldest + next))) {
      if (!runs_as_this_user(PipeMaker(maker_of(pipe.get())).process()))
        throw_error(ERROR_ACCESS_DENIED);
      return handle_of(pipe.release());
    }
    listening = listening || GetLastError() == ERROR_PIPE_BUSY;
    if (GetLastError() != ERROR_PIPE_BUSY && GetLastError() != ERROR_FILE_NOT_FOUND) throw_error();
  }
  if (!listening) throw_error(ERROR_CONNECTION_REFUSED);
  return std::nullopt;
}

}  // namespace cistern::os
