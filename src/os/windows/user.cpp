#include "os/windows/user.hpp"

#include <aclapi.h>
#include <sddl.h>
#include <array>

namespace cistern::os {
namespace {

struct FreeLocal {
  void operator()(void* memory) const noexcept { LocalFree(memory); }
};

std::wstring text_of(PSID identifier) {
  wchar_t* text = nullptr;
  check(ConvertSidToStringSidW(identifier, &text));
  return std::unique_ptr<wchar_t, FreeLocal>(text).get();
}

std::wstring user_of(HANDLE process) {
  HANDLE opened = nullptr;
  check(OpenProcessToken(process, TOKEN_QUERY, &opened));
  const Object token(opened);
  struct {
    TOKEN_USER head;
    std::array<std::byte, SECURITY_MAX_SID_SIZE> room;
  } user{};
  DWORD size = 0;
  check(GetTokenInformation(opened, TokenUser, &user, sizeof user, &size));
  return text_of(user.head.User.Sid);
}

bool is_trusted(PSID identifier) {
  for (const auto known : {WinLocalSystemSid, WinBuiltinAdministratorsSid, WinCreatorOwnerSid}) {
    if (IsWellKnownSid(identifier, known) != FALSE) return true;
  }
  return text_of(identifier) == this_user();
}

bool lets_others_write(ACL* rules) {
  if (rules == nullptr) return true;
  constexpr DWORD kWriting = FILE_ADD_FILE | FILE_ADD_SUBDIRECTORY | FILE_DELETE_CHILD | WRITE_DAC |
                             WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
  void* entry = nullptr;
  for (DWORD index = 0; GetAce(rules, index, &entry) != FALSE; ++index) {
    auto& rule = *static_cast<ACCESS_ALLOWED_ACE*>(entry);
    if (rule.Header.AceType == ACCESS_ALLOWED_ACE_TYPE && (rule.Mask & kWriting) != 0 &&
        !is_trusted(&rule.SidStart)) {
      return true;
    }
  }
  return false;
}

}  // namespace

const std::wstring& this_user() {
  static const auto* const user = new std::wstring(user_of(GetCurrentProcess()));
  return *user;
}

SECURITY_ATTRIBUTES* for_this_user() {
  static SECURITY_ATTRIBUTES attributes = [] {
    SECURITY_ATTRIBUTES made = {.nLength = sizeof made};
    const std::wstring rules = L"O:" + this_user() + L"D:P(A;OICI;GA;;;" + this_user() + L")";
    check(ConvertStringSecurityDescriptorToSecurityDescriptorW(
        rules.c_str(), SDDL_REVISION_1, &made.lpSecurityDescriptor, nullptr));
    return made;
  }();
  return &attributes;
}

bool runs_as_this_user(HANDLE process) { return user_of(process) == this_user(); }

Access access_to(HANDLE file) {
  PSID owner = nullptr;
  ACL* rules = nullptr;
  void* whole = nullptr;
  const DWORD error =
      GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                      &owner, nullptr, &rules, nullptr, &whole);
  if (error != ERROR_SUCCESS) throw_error(error);
  const std::unique_ptr<void, FreeLocal> kept(whole);
  return {owner != nullptr && text_of(owner) == this_user(), lets_others_write(rules)};
}

}  // namespace cistern::os
