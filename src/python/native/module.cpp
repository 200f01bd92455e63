// The bindings. ml_ani/_native.pyi gives their types.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <omp.h>
#include <pthread.h>

#include "ani/error.h"
#include "native/engines.h"
#include "native/feature_map.h"

namespace nb = nanobind;

namespace ani::python {
namespace {

template <class T, nb::ssize_t... extents>
using Input = nb::ndarray<const T, nb::shape<extents...>, nb::device::cpu>;

// The array has its own copy.
template <class T>
nb::object to_array(const T* values, std::initializer_list<std::size_t> shape) {
  return nb::ndarray<nb::numpy, T>(const_cast<T*>(values), shape).cast(nb::rv_policy::copy);
}

// Messages quote paths and files, which need not be UTF-8.
nb::object to_text(const std::string& bytes) { return nb::steal(PyUnicode_DecodeFSDefault(bytes.c_str())); }

std::vector<Vector> to_vectors(const Input<double, -1, 3>& rows) {
  std::vector<Vector> vectors(rows.shape(0));
  for (std::size_t row = 0; row < vectors.size(); ++row)
    vectors[row] = {rows(row, 0), rows(row, 1), rows(row, 2)};
  return vectors;
}

void make_structure(Structure* place, const Input<int, -1>& elements, const Input<double, -1, 3>& positions,
                    const Input<double, 3, 3>& vectors, const Input<bool, 3>& periodic, double cutoff,
                    const Structure* earlier) {
  Cell cell;
  for (int k = 0; k < 3; ++k) {
    cell.vectors[k] = {vectors(k, 0), vectors(k, 1), vectors(k, 2)};
    cell.periodic[k] = periodic(k);
  }
  std::vector<int> indices(elements.shape(0));
  for (std::size_t atom = 0; atom < indices.size(); ++atom) indices[atom] = elements(atom);
  std::vector<Vector> places = to_vectors(positions);
  const nb::gil_scoped_release unlocked;
  new (place) Structure(std::move(indices), std::move(places), cell, cutoff, earlier);
}

nb::tuple pairs(const Structure& structure, double distance) {
  std::vector<int> atoms;
  std::vector<double> vectors;
  for (const Structure::Pair& pair : structure.pairs(distance)) {
    atoms.insert(atoms.end(), {pair.first, pair.second});
    vectors.insert(vectors.end(), {pair.vector.x, pair.vector.y, pair.vector.z});
  }
  const std::size_t count = atoms.size() / 2;
  return nb::make_tuple(to_array(atoms.data(), {count, 2}), to_array(vectors.data(), {count, 3}));
}

void bind_structure(nb::module_& module) {
  nb::class_<Structure>(module, "Structure")
      .def("__init__", make_structure, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg().none())
      .def("__len__", &Structure::atom_count)
      .def("moved",
           [](const Structure& self, const Input<double, -1, 3>& x) { return self.moved(to_vectors(x)); })
      .def("displaced",
           [](const Structure& self, int atom, int axis, double step, bool is_local) {
             return self.displaced(atom, {axis == 0 ? step : 0, axis == 1 ? step : 0, axis == 2 ? step : 0},
                                   is_local);
           })
      .def("pairs", pairs)
      .def_prop_ro("overlap", &Structure::overlap);
}

void bind_engines(nb::module_& module) {
  nb::class_<Outcome>(module, "Outcome")
      .def_prop_ro("energies",
                   [](const Outcome& o) { return to_array(o.energies.data(), {o.energies.size()}); })
      .def_prop_ro("forces",
                   [](const Outcome& o) {
                     return to_array(o.forces.data(), {o.forces.size() / 3, 3});
                   })
      .def_prop_ro("virial", [](const Outcome& o) { return to_array(o.virial.data(), {o.virial.size()}); })
      .def_ro("error", &Outcome::error)
      .def_ro("overlap", &Outcome::overlap);

  const nb::call_guard<nb::gil_scoped_release> unlocked;
  nb::class_<Engines>(module, "Engines")
      .def(nb::init<const std::filesystem::path&, const Words&, int>(), unlocked)
      .def_prop_ro("elements", [](const Engines& self) { return self.model().elements; })
      .def_prop_ro("cutoff", [](const Engines& self) { return self.model().cutoff(); })
      .def_prop_ro("member_count", [](const Engines& self) { return self.model().member_count(); })
      .def_prop_ro("precision", &Engines::precision)
      .def_prop_ro("description", [](const Engines& self) { return to_text(self.description()); })
      .def_prop_ro("title", [](const Engines& self) { return to_text(self.title()); })
      .def_prop_ro("path", &Engines::path)
      .def_prop_ro("on_gpu", &Engines::on_gpu)
      .def_prop_ro("is_local", &Engines::is_local)
      .def_prop_ro("has_charges", [](const Engines& self) { return self.model().charges.has_value(); })
      .def("charges", &Engines::charges, unlocked)
      .def("allows", &Engines::allows)
      .def("compute", &Engines::compute, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
           unlocked);
}

// `radial` and `angular` are those of ml_ani.model, with cosine cutoffs.
void make_terms(FeatureTerms* place, int elements, const nb::handle radial, const nb::handle angular) {
  const auto cutoff = [](nb::handle term) {
    return Cutoff{CutoffShape::cosine, nb::cast<double>(term.attr("cutoff"))};
  };
  const auto one = [](nb::handle term, const char* name) { return nb::cast<float>(term.attr(name)); };
  const auto many = [](nb::handle term, const char* name) {
    return nb::cast<std::vector<float>>(term.attr(name));
  };
  new (place) FeatureTerms{elements,
                           {cutoff(radial), one(radial, "eta"), many(radial, "shifts")},
                           {cutoff(angular), one(angular, "eta"), one(angular, "zeta"),
                            many(angular, "shifts"), many(angular, "sections")}};
}

void make_feature_map(FeatureMap* place, const FeatureTerms& terms, const Input<int, -1>& elements,
                      const Input<int, -1, 2>& ends, const Input<float, -1, 3>& vectors, int centres) {
  std::vector<FeatureMap::Edge> edges(ends.shape(0));
  for (std::size_t n = 0; n < edges.size(); ++n)
    edges[n] = {ends(n, 0), ends(n, 1), elements(ends(n, 1)), {vectors(n, 0), vectors(n, 1), vectors(n, 2)}};
  new (place) FeatureMap(terms, edges, centres, static_cast<int>(elements.shape(0)));
}

void bind_features(nb::module_& module) {
  using Rows = nb::ndarray<const float, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
  const auto rows = [](const std::vector<float>& values, std::size_t width) {
    return to_array(values.data(), {values.size() / width, width});
  };
  nb::class_<FeatureTerms>(module, "FeatureTerms").def("__init__", make_terms);
  nb::class_<FeatureMap>(module, "FeatureMap")
      .def("__init__", make_feature_map)
      .def_prop_ro("values", [rows](const FeatureMap& self) { return rows(self.values(), self.width()); })
      .def("gradient", [rows](const FeatureMap& self,
                              const Rows& slopes) { return rows(self.gradient(slopes.data()), 3); })
      .def("change", [rows](const FeatureMap& self, const Rows& motion) {
        return rows(self.change(motion.data()), self.width());
      });
}

void raise_model_error(const std::exception_ptr& failure, void* /*payload*/) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    PyErr_SetObject(nb::module_::import_("ml_ani.errors").attr("ModelError").ptr(),
                    to_text(error.what()).ptr());
  }
}

}  // namespace
}  // namespace ani::python

NB_MODULE(_native, module) {
  ani::python::bind_structure(module);
  ani::python::bind_engines(module);
  ani::python::bind_features(module);
  nb::register_exception_translator(ani::python::raise_model_error);
  // A child of multiprocessing would wait for ever for the threads that only its parent has.
  pthread_atfork([] { omp_pause_resource_all(omp_pause_hard); }, nullptr, nullptr);
}
