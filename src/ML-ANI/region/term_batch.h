// Bonded terms of one style, evaluated by a private copy of that style on atoms of their own.
//
// LAMMPS's own object cannot serve: it holds this step's totals, and an accelerated one reads other arrays.
#pragma once

#include <algorithm>
#include <memory>
#include <new>
#include <string>
#include <vector>

#include "comm.h"
#include "host/substitute.h"
#include "lammps.h"
#include "pair.h"
#include "region/bonded_kinds.h"
#include "region/frame.h"

namespace ani::region {

// Of a fused style's term, which also holds a Urey-Bradley or 1-4 term between its end atoms.
enum class Part { whole, end_pair };

class TermBatch {
 public:
  virtual ~TermBatch() = default;
  // Takes up coefficients that have changed. Every rank must call this.
  virtual void copy_coefficients() = 0;
  virtual void remove(const Frame& frame, Tally& tally) = 0;
};

// CHARMM's dihedrals tally their 1-4 terms in force->pair. This takes its place.
class PairSink : public LAMMPS_NS::Pair {
 public:
  using Pair::Pair;
  void compute(int eflag, int vflag) override { ev_init(eflag, vflag); }
  void settings(int, char**) override {}
  void coeff(int, char**) override {}
};

// These two styles cannot write a record while a type has no coefficients, as under hybrid. So such a type
// gets zeros, which the hybrid never uses.
template <class Style>
void fill_unused_types(Style& style, const std::string& name, int type_count) {
  if (!std::is_same_v<Style, LAMMPS_NS::Dihedral> || !is_listed(name, "fourier nharmonic")) return;
  for (int type = 1; type <= type_count; ++type) {
    if (style.setflag[type] != 0) continue;
    std::string number = std::to_string(type), one = "1", zero = "0";
    char* words[] = {number.data(), one.data(), zero.data(), zero.data(), zero.data()};
    style.coeff(name == "fourier" ? 5 : 3, words);
    style.setflag[type] = 0;
  }
}

template <class Kind>
class BatchOf : public TermBatch {
 public:
  // Every rank must call this. It keeps the rank's share of the terms. A `sign` of -1 puts them back.
  BatchOf(LAMMPS* lmp, const Region& region, const LiveStyle<Kind>& live, const std::vector<Term>& terms,
          Part part, double sign)
      : lmp_(lmp), live_(live), part_(part), sign_(sign), sink_(std::make_unique<PairSink>(lmp)) {
    for (std::size_t index = lmp->comm->me; index < terms.size(); index += lmp->comm->nprocs) {
      std::array<int, 5>& row = rows_.emplace_back();
      row[Kind::width] = terms[index].type;
      for (int place = 0; place < Kind::width; ++place) {
        row[place] = static_cast<int>(sites_.size());
        sites_.push_back(terms[index].sites[place]);
        types_.push_back(region.sites[sites_.back()].type);
        ids_.push_back(region.sites[sites_.back()].id);
      }
    }
    positions_.resize(sites_.size());
    forces_.resize(sites_.size());
    charges_.resize(sites_.size());
    for (auto& row : rows_) list_.push_back(row.data());
    for (auto& position : positions_) x_.push_back(position.data());
    for (auto& force : forces_) f_.push_back(force.data());
    fill_unused_types(*live.style, live.name, lmp->atom->*Kind::type_count);
    BatchOf::copy_coefficients();
  }

  void copy_coefficients() override {
    std::string record = written_by([&](std::FILE* file) { live_.style->write_restart(file); });
    if (part_ == Part::end_pair)
      std::fill_n(record.begin(), lmp_->atom->*Kind::type_count * sizeof(double), 0);
    if (record == record_) return;
    record_ = record;
    int suffix = 0;
    copy_.reset((lmp_->force->*Kind::create)(live_.name, 0, suffix));
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(fmemopen(record.data(), record.size(), "r"),
                                                               fclose);
    if (!file) throw std::bad_alloc();
    copy_->read_restart(file.get());
    copy_->init_style();
  }

  void remove(const Frame& frame, Tally& tally) override {
    if (sites_.empty()) return;
    place_atoms(frame);
    compute(tally.per_atom());
    tally.removed_energy() += sign_ * (copy_->energy + sink_->eng_vdwl + sink_->eng_coul);
    tally.add_virial(-sign_, copy_->virial);
    tally.add_virial(-sign_, sink_->virial);
    for (std::size_t atom = 0; atom < sites_.size(); ++atom) {
      Tally::add(tally.force(sites_[atom]), -sign_, f_[atom], 3);
      if (!tally.per_atom()) continue;
      tally.add_to_atom(sites_[atom], -sign_, copy_->eatom[atom], copy_->vatom[atom]);
      tally.add_to_atom(sites_[atom], -sign_, sink_->eatom[atom], sink_->vatom[atom]);
    }
  }

 private:
  // Each term gets its own atoms, in one piece, since a molecule that spans the box has no unwrapped form.
  void place_atoms(const Frame& frame) {
    for (std::size_t atom = 0; atom < sites_.size(); ++atom) {
      const Vector x = frame.separation(sites_[atom - atom % Kind::width + 1], sites_[atom]);
      positions_[atom] = {x.x, x.y, x.z};
      forces_[atom] = {};
      charges_[atom] = frame.charges[sites_[atom]];
    }
  }

  void compute(bool per_atom) {
    using namespace LAMMPS_NS;
    Atom& atom = *lmp_->atom;
    const int count = static_cast<int>(sites_.size());
    const glue::Substitute x(atom.x, x_.data()), f(atom.f, f_.data());
    const glue::Substitute q(atom.q, charges_.data());
    const glue::Substitute type(atom.type, types_.data());
    const glue::Substitute tag(atom.tag, ids_.data());
    const glue::Substitute owned(atom.nlocal, count), room(atom.nmax, count), ghosts(atom.nghost, 0);
    const glue::Substitute list(lmp_->neighbor->*Kind::list, list_.data());
    const glue::Substitute list_size(lmp_->neighbor->*Kind::list_size, static_cast<int>(list_.size()));
    const glue::Substitute pair(lmp_->force->pair, sink_.get());
    const int eflag = ENERGY_GLOBAL | (per_atom ? ENERGY_ATOM : 0);
    const int vflag = VIRIAL_PAIR | (per_atom ? VIRIAL_ATOM : 0);
    sink_->compute(eflag, vflag);
    copy_->compute(eflag, vflag);
  }

  LAMMPS* lmp_;
  LiveStyle<Kind> live_;
  Part part_;
  double sign_;
  std::string record_;  // from which the copy was read
  std::unique_ptr<typename Kind::Style> copy_;
  std::unique_ptr<PairSink> sink_;

  std::vector<std::array<int, 5>> rows_;  // [term]: its atoms, then its type
  std::vector<int*> list_;
  std::vector<int> sites_, types_;  // these and the rest are [atom]
  std::vector<LAMMPS_NS::tagint> ids_;
  std::vector<double> charges_;
  std::vector<std::array<double, 3>> positions_, forces_;
  std::vector<double*> x_, f_;
};

}  // namespace ani::region
