target_sources(
  cistern
  PRIVATE directory.cpp
          frame_layout.cpp
          layout_codec.cpp
          membership.cpp
          metadata_codec.cpp
          names.cpp
          roster.cpp)
add_subdirectory(sender)
add_subdirectory(receiver)
add_subdirectory(remote)
