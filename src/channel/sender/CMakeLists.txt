target_sources(cistern PRIVATE guest.cpp loan.cpp meter.cpp outbox.cpp publisher.cpp
                               queue_writer.cpp sender.cpp sender_state.cpp slot.cpp usher.cpp)
