target_sources(
  cistern
  PRIVATE array.cpp
          definition.cpp
          layout.cpp
          packing.cpp
          param_rules.cpp
          runner.cpp
          runner_kernel.cpp
          signature.cpp)
