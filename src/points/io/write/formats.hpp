#pragma once

#include "points/io/write/voxel_feed.hpp"

// What `produce_grid` chooses from.

namespace cistern::io {

void produce_csv(const VoxelFeed& feed, const Sink& sink);
void produce_pcd(const VoxelFeed& feed, const Sink& sink);
void produce_ply(const VoxelFeed& feed, const Sink& sink);
void produce_picture(const VoxelFeed& feed, const Sink& sink);

}  // namespace cistern::io
