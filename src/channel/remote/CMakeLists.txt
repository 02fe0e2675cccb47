target_sources(cistern PRIVATE downlink.cpp ends.cpp hub.cpp inlets.cpp outlets.cpp tray.cpp
                               uplink.cpp wire.cpp)
