#include "train/model.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "data/cells.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json.hpp"

namespace gradus::train {
namespace {

constexpr const char* kModelFormat = "gradus-model";
constexpr unsigned kModelVersion = 1;
constexpr std::size_t kMaxModelBytes = std::size_t{512} << 20;  // Holds kMaxColumns features.

Json::Value json_position(std::size_t column) { return Json::UInt64{column + 1}; }

Json::Value json_class(const Class& kind) {
  Json::Value json;
  json["label"] = kind.label;
  json["target"] = kind.target;
  return json;
}

class ModelReader {
 public:
  explicit ModelReader(std::string_view source) : source_(source) {}

  Model read(const Json::Value& json) const {
    if (!json.isObject() || json["format"] != kModelFormat) {
      fail("{} is not a Gradus model; make one with gradus train FILE -o MODEL", source_);
    }
    require(json["version"].isUInt() && json["version"].asUInt() > 0, "version");
    if (json["version"].asUInt() > kModelVersion) {
      fail(
          "{} is a model of version {}, from a later Gradus; this one reads up to version {}, so "
          "upgrade it or train again",
          source_, json["version"].asUInt(), kModelVersion);
    }
    Model model{.activation = activation(json["activation"]),
                .weights = numbers(json["weights"], "weights")};
    read_columns(json["columns"], model);
    const std::size_t features = model.features().size();
    require(features > 0 && model.weights.size() == features + 1, "weights");

    require(json.isMember("classes"), "classes");
    if (const Json::Value& classes = json["classes"]; !classes.isNull()) {
      require(classes.isObject(), "classes");
      model.classes = {one_class(classes["negative"]), one_class(classes["positive"])};
      require(model.classes->negative.target < model.classes->positive.target, "classes");
    }
    if (json.isMember("means") || json.isMember("deviations")) {
      model.means = numbers(json["means"], "means");
      model.deviations = numbers(json["deviations"], "deviations");
      require(model.means.size() == features, "means");
      require(model.deviations.size() == features, "deviations");
    }
    return model;
  }

 private:
  void require(bool is_sound, std::string_view field) const {
    if (is_sound) return;
    fail("{} is a damaged model: \"{}\" is missing or wrong; restore the file or train again",
         source_, field);
  }

  Activation activation(const Json::Value& json) const {
    const auto named = std::ranges::find_if(kActivations, [&](Activation activation) {
      return json.isString() && json.asString() == name_of(activation);
    });
    require(named != kActivations.end(), "activation");
    return *named;
  }

  double number(const Json::Value& json, std::string_view field) const {
    require(json.isNumeric() && std::isfinite(json.asDouble()), field);
    return json.asDouble();
  }

  std::vector<double> numbers(const Json::Value& json, std::string_view field) const {
    require(json.isArray(), field);
    std::vector<double> values;
    for (const Json::Value& value : json) values.push_back(number(value, field));
    return values;
  }

  std::size_t whole(const Json::Value& json, std::size_t least, std::size_t most,
                    std::string_view field) const {
    require(json.isUInt() && json.asUInt() >= least && json.asUInt() <= most, field);
    return json.asUInt();
  }

  Class one_class(const Json::Value& json) const {
    require(json.isObject() && json["label"].isString(), "classes");
    return {json["label"].asString(), number(json["target"], "classes")};
  }

  void read_columns(const Json::Value& json, Model& model) const {
    require(json.isObject(), "columns");
    data::Columns& columns = model.columns;
    columns.count = whole(json["count"], 2, data::kMaxColumns + 2, "count");
    require(json["names"].isArray(), "names");
    for (const Json::Value& name : json["names"]) {
      require(name.isString(), "names");
      columns.names.push_back(name.asString());
    }
    require(columns.names.empty() || columns.names.size() == columns.count, "names");
    require(json["row_names"].isBool(), "row_names");
    columns.row_names = json["row_names"].asBool();
    require(json.isMember("first_index"), "first_index");
    if (!json["first_index"].isNull()) {
      columns.first_index = whole(json["first_index"], 0, 1, "first_index");
    }
    model.target = whole(json["target"], 1, columns.count, "target") - 1;
    require(json["dropped"].isArray(), "dropped");
    for (const Json::Value& position : json["dropped"]) {
      const std::size_t least = model.dropped.empty() ? 1 : model.dropped.back() + 2;
      model.dropped.push_back(whole(position, least, columns.count, "dropped") - 1);
      require(model.dropped.back() != model.target, "dropped");
    }
  }

  std::string_view source_;
};

}  // namespace

std::vector<std::size_t> Model::features() const {
  std::vector<std::size_t> found;
  for (std::size_t column = columns.row_names ? 1 : 0; column < columns.count; ++column) {
    if (column != target && !std::ranges::binary_search(dropped, column)) found.push_back(column);
  }
  return found;
}

std::string model_text(const Model& model) {
  Json::Value json;
  json["format"] = kModelFormat;
  json["version"] = kModelVersion;
  json["activation"] = std::string(name_of(model.activation));
  json["weights"] = json_array(model.weights);
  Json::Value& columns = json["columns"];
  columns["count"] = Json::UInt64{model.columns.count};
  columns["names"] = json_array(model.columns.names);
  columns["row_names"] = model.columns.row_names;
  const std::optional<std::size_t> first_index = model.columns.first_index;
  columns["first_index"] = first_index ? Json::Value(Json::UInt64{*first_index}) : Json::Value();
  columns["target"] = json_position(model.target);
  columns["dropped"] = json_array(model.dropped, json_position);
  Json::Value& classes = json["classes"];
  if (model.classes) {
    classes["negative"] = json_class(model.classes->negative);
    classes["positive"] = json_class(model.classes->positive);
  }
  if (!model.means.empty()) {
    json["means"] = json_array(model.means);
    json["deviations"] = json_array(model.deviations);
  }
  return to_json_text(json);
}

Model parse_model(std::string_view text, std::string_view source) {
  return ModelReader(source).read(parse_json(text, std::format("the model {}", source)));
}

Model read_model(const std::string& path) {
  return parse_model(read_file(path, kMaxModelBytes), path);
}

}  // namespace gradus::train
