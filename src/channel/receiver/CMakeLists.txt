target_sources(cistern PRIVATE frame.cpp held_frame.cpp intake.cpp link.cpp receiver.cpp
                               receiver_state.cpp taking.cpp watcher.cpp)
