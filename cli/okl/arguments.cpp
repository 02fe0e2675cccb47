#include "okl/arguments.hpp"

#include <memory>

#include "okl/translate.hpp"

namespace cistern::cli::okl {

void add_command(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("okl", "Print the translation of OKL kernels, or compile them");
  const auto request = std::make_shared<Request>();
  command.add_option("FILE", request->file, "The kernels")->type_name("")->required();
  command.add_option("-D", request->defines, "Define a macro")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false)
      ->take_all();
  command.add_option("-I", request->include_folders, "Look there for included files")
      ->type_name("FOLDER")
      ->allow_extra_args(false)
      ->take_all();
  command.add_option("--kernel", request->kernel, "Only this one")->type_name("NAME");
  command.add_option("--target", request->target, "cpu or cuda")
      ->type_name("NAME")
      ->capture_default_str();
  command.add_flag("--compile", request->compile, "Compile, which needs no GPU, and print no code");
  command.callback([request] { translate(*request); });
}

}  // namespace cistern::cli::okl
