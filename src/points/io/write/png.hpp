#pragma once

#include "points/io/write/canvas.hpp"
#include "points/io/write/write_file.hpp"

namespace cistern::io {

/// The canvas as a PNG file of 8-bit RGB.
void produce_png(const Canvas& canvas, const Sink& sink);

}  // namespace cistern::io
