#include "channel/remote.hpp"

namespace cistern::detail {

std::unique_ptr<Inlet> open_inlet(std::string_view, const Pool&, const ReceiverOptions&,
                                  std::function<void()>) {
  return nullptr;
}

std::unique_ptr<Outlet> open_outlet(std::string_view, const Location&, const SenderOptions&,
                                    std::function<void(std::exception_ptr)>) {
  return nullptr;
}

}  // namespace cistern::detail
