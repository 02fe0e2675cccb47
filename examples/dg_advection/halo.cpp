#include "halo.hpp"

#include <random>
#include <string>

namespace dg {

Halo::Halo(const cistern::Cluster& world, cistern::Device device, std::size_t values, bool upwards)
    : own_(device, values) {
  if (world.size() == 1) return;
  // Other jobs on this host must have other names.
  const unsigned job = world.all_gather(std::random_device()()).front();
  const auto name = [&](int rank) {
    return "dg-" + std::to_string(job) + '/' + std::to_string(rank);
  };
  const int upwind = (world.rank() + (upwards ? world.size() - 1 : 1)) % world.size();
  sender_.emplace(name(world.rank()), device,
                  cistern::SenderOptions{.max_frame_bytes = own_.size_bytes(), .cluster = world});
  receiver_.emplace(name(upwind), device, cistern::ReceiverOptions{.cluster = world});
  sender_->wait_for_receivers(1);
}

void Halo::pass(cistern::Runner& runner, cistern::PartitionedKernel& outflow,
                cistern::PartitionedKernel& residual, cistern::StreamRef stream) {
  if (!sender_) {
    outflow.run(stream);
    return residual.run(stream);
  }
  cistern::Loan<double> faces = sender_->loan<double>(own_.size()).value();
  runner.rebind("Faces", faces.view());
  outflow.run(stream);
  sender_->publish(std::move(faces), stream);

  const auto halo = receiver_->receive(stream);
  if (!halo) throw cistern::IoError("the rank upwind has gone: ", name(halo.status()));
  runner.rebind("Halo", halo->view<double>());
  residual.run(stream);
}

}  // namespace dg
