#include "app/cli.hpp"

#include <CLI/CLI.hpp>
#include <csignal>

#include "app/commands.hpp"
#include "core/limits.hpp"

namespace entrosim {
namespace {

/// Adds a subcommand that fills in a `Command` and executes it.
template <class Command>
std::pair<CLI::App&, Command&> add_command(CLI::App& app, const std::string& name,
                                           const std::string& help, const std::string& example) {
  const auto command = std::make_shared<Command>();
  CLI::App& parser = *app.add_subcommand(name, help);
  parser.footer("Example: entrosim " + name + " " + example);
  parser.callback([command] { command->execute(); });
  return {parser, *command};
}

void add_config(CLI::App& parser, Config& config) {
  parser.add_option("CONFIG", config.path, "A YAML config")->required()->type_name("");
  parser
      .add_option("--set", config.overrides,
                  "Change a setting; keys are dotted, and null removes one (repeatable)")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_output(CLI::App& parser, std::string& output, bool& overwrite, const std::string& help) {
  parser.add_option("-o,--output", output, help)->type_name("FILE");
  parser.add_flag("--overwrite", overwrite, "Replace the file even if it holds other work");
}

void add_threads(CLI::App& parser, int& threads) {
  parser
      .add_option("--threads", threads,
                  "How many to use [all that the CPU affinity, a CPU quota and Slurm allow]")
      ->check(CLI::Range(1, limit::threads).description(""))
      ->type_name("N");
}

void add_format(CLI::App& parser, Format& format, const std::vector<std::string>& names) {
  const auto choose = [&format, names](const std::string& name) {
    format = static_cast<Format>(std::ranges::find(names, name) - names.begin());
  };
  parser.add_option_function<std::string>("--format", choose, join(names, ", ") + " [text]")
      ->check(CLI::IsMember(names).description(""))
      ->type_name("F");
}

void add_run(CLI::App& app) {
  auto [parser, run] =
      add_command<RunCommand>(app, "run", "Run, resume or extend a study",
                              "configs/paper/histogram.yaml --set realizations=1e7");
  add_config(parser, run.config);
  add_output(parser, run.output, run.overwrite, "The result file [results/<config's stem>.h5]");
  add_threads(parser, run.threads);
  parser.add_option("--shard", run.shard, "Do only share I of N, counting from 0")
      ->type_name("I/N");
  parser.add_option("--checkpoint-every", run.checkpoint_every, "How often to save the work [30]")
      ->check(CLI::Range(1e-3, 1e9).description(""))
      ->type_name("SECONDS");
  parser.add_flag("-q,--quiet", run.quiet, "Print no progress and no summary");
}

void add_check(CLI::App& app) {
  auto [parser, check] = add_command<CheckCommand>(
      app, "check", "Validate a config, and say what it will cost", "configs/paper/histogram.yaml");
  add_config(parser, check.config);
  parser.add_option("-o,--output", check.output, "Count only the work that this result file lacks")
      ->type_name("FILE");
  add_threads(parser, check.threads);
}

void add_show(CLI::App& app) {
  auto [parser, show] =
      add_command<ShowCommand>(app, "show", "Print the results in a file, finished or not",
                               "results/histogram.h5 --quantity sampling_bias --format latex");
  parser.add_option("FILE", show.file, "A result file")->required()->type_name("");
  add_format(parser, show.selection.format, {"text", "csv", "json", "latex"});
  parser
      .add_option("--quantity", show.selection.names,
                  "Only these quantities or, with --checks, claims (repeatable)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("Q");
  parser.add_flag("--checks", show.selection.checks, "The verdict on each claim in each cell");
  parser.add_flag("--config", show.config,
                  "The config that made the file, with every --set applied");
}

void add_plot(CLI::App& app) {
  auto [parser, plot] = add_command<PlotCommand>(app, "plot", "Draw the figure of a result file",
                                                 "results/histogram.h5 -o figure.png");
  parser.add_option("FILE", plot.file, "A result file")->required()->type_name("");
  add_output(parser, plot.output, plot.overwrite,
             "The figure, as .pdf, .png or .svg [FILE, with .pdf]");
}

void add_merge(CLI::App& app) {
  auto [parser, merge] = add_command<MergeCommand>(app, "merge", "Join the shards of a study",
                                                   "results/study.shard-*.h5 -o results/study.h5");
  parser
      .add_option("FILE", merge.files, "The shards, in any order, or the folder that submit made")
      ->required()
      ->type_name("");
  add_output(parser, merge.output, merge.overwrite, "The result file");
  parser.get_option("--output")->required();
  parser.add_flag("--partial", merge.partial,
                  "Merge what there is, even if shards are missing, damaged or unfinished");
  parser.add_flag("-q,--quiet", merge.quiet, "Print no summary");
}

void add_submit(CLI::App& app) {
  auto [parser, submit] =
      add_command<SubmitCommand>(app, "submit", "Run a study as a Slurm job array, and merge it",
                                 "study.yaml --shards 100 -- --time=2:00:00 --cpus-per-task=8");
  add_config(parser, submit.config);
  parser
      .add_option("SBATCH_OPTION", submit.sbatch_options,
                  "After '--': passed to sbatch for every job")
      ->type_name("");
  parser.add_option("--shards", submit.shards, "The number of array tasks")
      ->required()
      ->check(CLI::Range(std::int64_t{2}, limit::shards).description(""))
      ->type_name("N");
  parser.add_option("--max-running", submit.max_running, "The most tasks that run at once [any]")
      ->check(CLI::Range(std::int64_t{1}, limit::shards).description(""))
      ->type_name("N");
  add_output(parser, submit.output, submit.overwrite,
             "The result file [results/<config's stem>.h5]");
  parser.add_flag("--dry-run", submit.dry_run,
                  "Print the scripts and commands, and submit nothing");
}

void add_estimate(CLI::App& app) {
  auto [parser, estimate] = add_command<EstimateCommand>(
      app, "estimate", "Estimate an entropy from a data file",
      "examples/penguins.csv --columns bill_length_mm,bill_depth_mm -e '{type: knn, k: 5}'");
  parser.add_option("DATA", estimate.data, "CSV, TSV, text or HDF5; - is standard input")
      ->required()
      ->type_name("");
  parser.add_option("-e,--estimator", estimate.estimators, "As in a config (repeatable)")
      ->required()
      ->allow_extra_args(false)
      ->type_name("E");
  parser.add_option("--columns", estimate.columns, "By name, or by number from 1 [all]")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("A,B");
  parser.add_flag("--discrete", estimate.discrete, "Take each distinct number for a category");
  parser
      .add_option(
          "--resolution", estimate.resolution,
          "Undo rounding to R, by adding uniform noise of that width; or one for each column")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("R");
  parser
      .add_option("--seed", estimate.seed, "Of that noise, and of the standard error's splits [0]")
      ->type_name("N");
  parser.add_option("--units", estimate.units, "nats or bits [nats]")
      ->check(CLI::IsMember({"nats", "bits"}).description(""))
      ->type_name("U");
  add_format(parser, estimate.format, {"text", "csv", "json", "latex"});
  parser.add_option("--dataset", estimate.dataset, "Its path in an HDF5 file that has several")
      ->type_name("PATH");
  parser
      .add_option("--delimiter", estimate.delimiter,
                  "A character, tab, space or none [as the file suggests]")
      ->type_name("C");
  parser.add_option("--decimal", estimate.decimal, "point or comma [as the file suggests]")
      ->check(CLI::IsMember({"point", "comma"}).description(""))
      ->type_name("D");
  parser.add_flag("--header,!--no-header", estimate.header,
                  "Whether the first row names the columns [as the file suggests]");
}

void add_replay(CLI::App& app) {
  auto [parser, replay] =
      add_command<ReplayCommand>(app, "replay", "Redo one realization, and print its sample as CSV",
                                 "results/histogram.h5 --case TN --n 50 --realization 7");
  parser.add_option("FILE", replay.file, "A result file")->required()->type_name("");
  parser.add_option("--case", replay.cell.case_name, "If there are several")->type_name("NAME");
  parser.add_option("--at", replay.cell.at, "The value of a swept key (repeatable)")
      ->allow_extra_args(false)
      ->type_name("KEY=VALUE");
  parser.add_option("--n", replay.cell.n, "The sample size, if there are several")->type_name("N");
  parser.add_option("--realization", replay.realization, "Counting from 0 [0]")
      ->check(CLI::Range(std::int64_t{0}, limit::realizations).description(""))
      ->type_name("R");
}

void add_init(CLI::App& app) {
  auto [parser, init] = add_command<InitCommand>(
      app, "init", "Print a commented config to start from", "accuracy > study.yaml");
  parser.add_option("EXPERIMENT", init.experiment, "A name from 'entrosim list'")
      ->required()
      ->type_name("");
}

void add_list(CLI::App& app) {
  auto [parser, list] = add_command<ListCommand>(
      app, "list", "List the experiments, distributions and estimators", "normal");
  parser.add_option("NAME", list.name, "One to explain, or a kind such as estimators")
      ->type_name("");
  parser.add_flag("--markdown", list.markdown, "As the reference page of the docs");
}

/// CLI11 would only say that a subcommand is required.
void require_known_command(const CLI::App& app, const std::string& word) {
  const auto names = mapped(app.get_subcommands({}), &CLI::App::get_name);
  if (word.starts_with("-") || contains(names, word)) return;
  throw InputError("there is no command '" + word + "'; " + suggestion(word, names));
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  static_cast<void>(
      std::signal(SIGXFSZ, SIG_IGN));  // a write past `ulimit -f` then fails like any other
  if (std::getenv("ENTROSIM_NO_AVX512")) build::forgo_avx512();
  return exit_status_of([&] {
    CLI::App app("entrosim: Monte Carlo studies of entropy estimators, with honest error bars.",
                 "entrosim");
    app.set_version_flag("--version", build::description());
    app.require_subcommand(1);
    app.footer(
        "'entrosim COMMAND --help' explains each.\n"
        "Exit status: 0 done, 1 failed while running, 2 bad input, 128 + signal when interrupted.");
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    for (const auto add : {add_init, add_check, add_run, add_show, add_plot, add_estimate,
                           add_replay, add_merge, add_submit, add_list})
      add(app);
    if (argc < 2) throw InputError(app.help());
    require_known_command(app, argv[1]);
    try {
      app.parse(argc, argv);
    } catch (const CLI::Success& request) {
      app.exit(request);
    } catch (const CLI::ParseError& error) {
      const std::string command =
          app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
      throw InputError(std::string(error.what()) + "; see 'entrosim " + command + "--help'");
    }
  });
}

}  // namespace entrosim
