target_sources(cistern PRIVATE allocation.cpp any_view.cpp block.cpp copy.cpp pool.cpp
                               pool_state.cpp stream_uses.cpp)
