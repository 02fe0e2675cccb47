#pragma once

#include <string>

#include "os/windows/system.hpp"

namespace cistern::os {

/// The security identifier of this process's user, such as "S-1-5-21-...".
const std::wstring& this_user();

/// Makes an object this user's, and closed to every other. A folder passes that on to its content.
SECURITY_ATTRIBUTES* for_this_user();

bool runs_as_this_user(HANDLE process);

/// Who may use an open file or folder.
struct Access {
  bool own = false;
  bool others_write = false;  ///< Administrators and the system, who can anyway, do not count.
};

Access access_to(HANDLE file);

}  // namespace cistern::os
