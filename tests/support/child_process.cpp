#include "support/child_process.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <iostream>
#include <map>

namespace cistern::test {
namespace {

constexpr const char* kRoleFlag = "--role";

std::map<std::string, std::function<void(Peer&)>>& roles() {
  static std::map<std::string, std::function<void(Peer&)>> known;
  return known;
}

}  // namespace

Role::Role(const char* unique_name, std::function<void(Peer&)> play) : name(unique_name) {
  if (!roles().emplace(name, std::move(play)).second)
    throw InvalidArgument("two roles are named ", name);
}

ChildProcess::ChildProcess(const Role& role, const std::vector<std::string>& environment)
    : ChildProcess(role, environment, HandleSocket::pair(), HandleSocket::pair()) {}

ChildProcess::ChildProcess(const Role& role, const std::vector<std::string>& environment,
                           Ends handles, Ends values)
    : Peer(std::move(handles.first), values.first.native().duplicate()),
      id_(start({kRoleFlag, role.name, std::to_string(handles.second.native().get()),
                 std::to_string(values.second.native().get())},
                environment, {&handles.second.native(), &values.second.native()})) {}

std::optional<int> play_role(int argc, char** argv) {
  if (argc != 5 || std::strcmp(argv[1], kRoleFlag) != 0) return std::nullopt;
  become_child();
  try {
    Peer parent(HandleSocket(inherited_handle(argv[3])), inherited_handle(argv[4]));
    roles().at(argv[2])(parent);
  } catch (const std::exception& error) {
    std::cerr << "child '" << argv[2] << "': " << error.what() << '\n';
    return 1;
  }
  return testing::UnitTest::GetInstance()->Failed() ? 1 : 0;
}

}  // namespace cistern::test
