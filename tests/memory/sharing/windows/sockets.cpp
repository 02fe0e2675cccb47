#include "memory/sharing/sockets.hpp"

#include <filesystem>

#include "os/local_socket.hpp"
#include "os/windows/pipe.hpp"
#include "support/windows/win32.hpp"

namespace cistern::test {

std::vector<std::string> socket_types() { return {"pipe"}; }

std::pair<NativeHandle, NativeHandle> raw_pair(const std::string& /*type*/) {
  const auto [first, second] = os::make_socket_pair();
  return {NativeHandle(first), NativeHandle(second)};
}

std::vector<NativeHandle> no_sockets() {
  HANDLE reader = nullptr;
  HANDLE writer = nullptr;
  os::check(CreatePipe(&reader, &writer, nullptr, 0));
  std::vector<NativeHandle> handles;
  for (const HANDLE end : {reader, writer}) handles.push_back(owned(end));
  return handles;
}

const char* wanted_socket() { return "HandleSocket::pair"; }

void shrink(const NativeHandle& /*socket*/) {}

std::string receive_raw(const NativeHandle& socket) {
  std::string bytes(1024, '\0');
  DWORD count = 0;
  os::check(PeekNamedPipe(win32(socket), bytes.data(), 1024, &count, nullptr, nullptr));
  os::discard_message(win32(socket));
  return bytes.substr(sizeof(os::Envelope), count - sizeof(os::Envelope));
}

void send_raw(const NativeHandle& socket, const RawMessage& message, const NativeHandle& handle) {
  const auto bytes = std::as_bytes(std::span(message.bytes));
  if (message.handles != 0) {
    os::send_message(socket.get(), bytes, handle.get(), {});
    return;
  }
  DWORD count = 0;
  os::check(
      WriteFile(win32(socket), bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr));
}

std::vector<RawMessage> with_wrong_handles(const std::string& good) {
  return {{good, 0}, {std::string(sizeof(os::Envelope), '\0') + good, 0}};
}

NativeHandle file_of_size(int size_bytes) {
  const auto path = std::filesystem::temp_directory_path() / os::hex_digits(os::random_number());
  NativeHandle file = owned(CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr,
                                        CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE, nullptr));
  SetFilePointer(win32(file), size_bytes, nullptr, FILE_BEGIN);
  os::check(SetEndOfFile(win32(file)));
  return file;
}

long size_of_file(const NativeHandle& file) {
  return static_cast<long>(GetFileSize(win32(file), nullptr));
}

}  // namespace cistern::test
