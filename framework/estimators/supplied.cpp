#include "estimators/supplied.hpp"

#include <fmt/format.h>

#include "core/lists.hpp"
#include "estimators/read_estimators.hpp"

namespace entrosim {
namespace {

EstimatorPtr read_supplied(Arguments& arguments) {
  for (const char* name : {"function", "source", "version"})
    arguments.remember(name, arguments.node(name).word());
  const auto* attached = std::any_cast<SuppliedFunction>(&arguments.node("function").supplied);
  SuppliedFunction function = attached ? *attached : SuppliedFunction{};
  function.name = arguments.node("function").text;
  function.order = arguments.number("order", positive);
  return std::make_shared<SuppliedEstimator>(std::move(function));
}

const Registry<Method>::Add external_method(
    {{"external",
      "a function of your own; entrosim.run in Python fills this in",
      {{"function", "", "its name"},
       {"version", "none", "as its author declares it"},
       {"source", "", "a digest of its code"},
       {"order", "1", "of the Renyi entropy that it estimates"}},
      "function: mine, source: 1a2b"},
     read_supplied});

bool is_own_parameter(const Node& child) {
  return !find_by(Registry<Method>::all().at("external").about.parameters, &Parameter::name,
                  child.key);
}

/// What a mention of a function adds to its entry.
bool is_users(const Node& child) {
  return is_own_parameter(child) || child.key == "name" || child.key == "latex";
}

std::string parameter_text(const Node& parameter, const Variables& variables) {
  try {
    return number_text(read_number(parameter, {}, variables));
  } catch (const InputError&) {
    return parameter.word();
  }
}

/// With whatever of a `mention` of it is the user's.
Node entry_for(const SuppliedFunction& function, std::span<const Node> mention = {}) {
  const Location where = Location::in(fmt::format("the estimator '{}'", function.name));
  Node node = Node::map("estimators", where);
  for (const auto& [key, value] : std::initializer_list<std::pair<const char*, std::string>>{
           {"type", "external"},
           {"name", function.name},
           {"function", function.name},
           {"version", function.version.empty() ? "none" : function.version},
           {"source", function.source},
           {"order", number_text(function.order)}}) {
    node.put(Node::scalar(key, value, where));
  }
  node.find("function")->supplied = function;
  for (const Node& child : mention) {
    if (is_users(child)) node.put(child);
  }
  return node;
}

}  // namespace

std::optional<Named<Estimator>> read_if_supplied(const Node& entry, SampleShape shape,
                                                 const Question& question) {
  if (type_of(entry, Method::kind).text != "external") return std::nullopt;
  const Method& method = Registry<Method>::find(entry);
  const Variables variables = shape.variables();
  Node plain = entry;
  std::erase_if(plain.children, is_own_parameter);
  Arguments arguments(plain, method.about.name, method.about.parameters, variables);
  SuppliedFunction function = method.make(arguments)->supplied()->function;
  std::map<std::string, std::string> parameters;
  for (const Node& child : entry.children) {
    if (is_own_parameter(child)) parameters[child.key] = parameter_text(child, variables);
  }
  std::string identity = arguments.identity();
  for (const auto& [key, value] : parameters) identity += fmt::format(" with {}={}", key, value);
  const bool takes_two = question.answered_by() == Subject::divergence;
  if (function.call && (takes_two || !parameters.empty())) {
    if (!function.with_parameters)
      entry.fail(fmt::format(
          "'{}' takes {}", function.name,
          takes_two ? "one sample, not the two of a divergence" : "no parameters; remove them"));
    function.call =
        function.with_parameters(parameters, takes_two ? static_cast<std::size_t>(shape.n) : 0);
  }
  return Named<Estimator>{
      entry.locate([&] { return std::make_shared<SuppliedEstimator>(function, question); }),
      identity};
}

void SuppliedFunction::add_to(Node& config) const {
  if (!config.is_map()) return;  // reported when the config is read
  std::vector<Node*> owners{&config};
  if (Node* cases = config.find("cases")) {
    for (Node& own : cases->children) {
      if (own.find("estimators")) owners.push_back(&own);
    }
  }
  const auto mentions = [&](const Node& item) {
    const Node* type = item.is_map() ? item.find("type") : &item;
    if (const Node* function = item.find("function")) return function->text == name;
    if (!type || type->text != name || names_an_estimator(name)) return false;
    for (const Node& child : item.children) {
      if (child.key != "type" && !is_users(child))
        child.fail(fmt::format(
            "'{}' cannot be a parameter of your function; give it another name there", child.key));
    }
    return true;
  };
  const auto is_detailed = [&](const Node& item) {
    return mentions(item) && std::ranges::any_of(item.children, [&](const Node& child) {
             return is_users(child) && !(child.key == "name" && child.text == name);
           });
  };
  const bool placed = std::ranges::any_of(owners, [&](const Node* owner) {
    return owner->find("estimators") &&
           std::ranges::any_of(owner->find("estimators")->items(), is_detailed);
  });
  for (Node* owner : owners) {
    const Node* present = owner->find("estimators");
    Node list = Node::list("estimators", owner->where);
    if (present) list.children.assign(present->items().begin(), present->items().end());
    if (placed) {
      for (Node& item : list.children) {
        if (mentions(item)) item = entry_for(*this, item.children);
      }
    } else {
      std::erase_if(list.children, mentions);
      list.children.push_back(entry_for(*this));
    }
    if (!list.children.empty()) owner->put(std::move(list));
  }
}

// A part's name holds the normal form of the entry, whose fields are in alphabetical order.
bool SuppliedFunction::supersedes(const std::string& part) const {
  const std::size_t start = part.find(fmt::format("external(function={}, order=", name));
  if (start == std::string::npos) return false;
  const std::string_view stored = std::string_view(part).substr(start);
  if (version.empty() ||
      !stored.substr(stored.find(", version=")).starts_with(fmt::format(", version={})", version)))
    return true;
  if (!stored.starts_with(read_estimator(entry_for(*this), {1, 1}).identity))
    fail_changed_function(name);
  return false;
}

void fail_changed_function(const std::string& name) {
  throw InputError(
      fmt::format("the estimator '{}' has changed since its stored work was done, but its version "
                  "has not; give it a new version to redo that work, or undo the change",
                  name));
}

SuppliedEstimator::SuppliedEstimator(SuppliedFunction given, const Question& question)
    : function(std::move(given)), estimand_(renyi_estimand(function.order)) {
  if (question.answered_by() == Subject::divergence)
    estimand_ = divergence_estimand({.order = function.order});
  if (question.subject != Subject::mutual_information) return;
  if (function.order != 1) throw ValueError("a mutual information has no order; remove it");
  estimand_ = information_estimand(question.blocks);
}

std::size_t SuppliedEstimator::append(Observation& observation, std::vector<double>& batch) const {
  const auto add = [&](const Sample& sample) {
    const std::span<const double> points = sample.points().coordinates;
    batch.insert(batch.end(), points.begin(), points.end());
    return sample.size();
  };
  const std::size_t n = add(observation.sample());
  return estimand_->divergence() ? n + add(observation.second()) : n;
}

double SuppliedEstimator::evaluate(Observation& observation) const {
  if (!function.call)
    throw InputError("it is written in Python, so only entrosim.run there can call it");
  std::vector<double> points;
  const std::size_t n = append(observation, points);
  double value = missing;
  function.call({points, observation.sample().dimension()}, n, {&value, 1});
  return value;
}

// Two calls tell whether it is random, and if so a few more tell how much.
Probe SuppliedEstimator::probe(const PointSet& samples, std::size_t n) const {
  constexpr std::size_t enough_differences = 8;
  Probe found{std::vector<double>(samples.size() / n)};
  std::vector<double> again = found.values;
  function.call(samples, n, found.values);
  for (std::size_t seen = 0; seen < enough_differences && (seen == 0 || found.noise > 0);
       seen += again.size()) {
    function.call(samples, n, again);
    found.noise = std::max(found.noise, largest_difference(found.values, again));
  }
  if (found.noise > 0) found.settings = as_real(digest(function.settings()) >> 11);
  return found;
}

}  // namespace entrosim
