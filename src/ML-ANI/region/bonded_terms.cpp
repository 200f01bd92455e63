#include "region/bonded_terms.h"

#include <cmath>
#include <map>
#include <optional>

#include "ani/error.h"
#include "ani/words.h"
#include "region/host_styles.h"
#include "region/term_batch.h"

namespace ani::region {
namespace {

constexpr double breaking_stretch = 1.5;  // of the rest length; no vibration comes near it

template <class Kind>
std::string name_term(const Region& region, const Term& term) {
  std::string text = std::string("the ") + Kind::name + " of atoms";
  for (int place = 0; place < Kind::width; ++place) text += " " + region.id(term.sites[place]);
  return text;
}

std::optional<int> star_centre(const Region& region, const Term& term) {
  for (const int centre : term.sites) {
    const auto is_arm = [&](int site) { return site == centre || region.are_bonded(centre, site); };
    if (std::all_of(term.sites.begin(), term.sites.end(), is_arm)) return centre;
  }
  return std::nullopt;
}

// Force fields list torsions among their impropers and impropers among their dihedrals, with the central atom
// in any place. So the bonds say what a term of four atoms is.
template <class Kind>
bool is_replaced(const Region& region, const Term& term) {
  const auto [a, b, c, d] = term.sites;
  if (Kind::width == 2) return region.contains(a) && region.contains(b);
  if (Kind::width == 3) return region.contains(b);
  if (region.contains(std::max({a, b, c, d}))) return true;
  const bool is_chain = region.are_bonded(a, b) && region.are_bonded(b, c) && region.are_bonded(c, d);
  const std::optional<int> centre = star_centre(region, term);
  if (centre && (!is_chain || std::is_same_v<Kind, Impropers>)) return region.contains(*centre);
  if (is_chain) return region.contains(b) && region.contains(c);
  throw Error(name_term<Kind>(region, term) +
              " crosses the region's border, and its bonds form neither a chain nor a star, so it is unclear "
              "whether the model replaces it. Put its atoms all inside or all outside");
}

}  // namespace

BondedTerms::BondedTerms(LAMMPS* lmp, const Region& region) : lmp_(lmp), region_(region) {
  select<Bonds>(region.bonds);
  select<Angles>(region.angles);
  select<Dihedrals>(region.dihedrals);
  select<Impropers>(region.impropers);
  for (const Term& bond : region.bonds) {
    const double rest = bond.type > 0 && is_replaced<Bonds>(region, bond) ? rest_length(lmp, bond) : 0;
    if (rest > 0) springs_.emplace_back(bond, rest);
  }
}

BondedTerms::~BondedTerms() = default;

// The term between a fused style's end atoms goes if both are in the region, whatever happens to the rest.
template <class Kind>
void BondedTerms::select(const std::vector<Term>& terms) {
  struct Selection {
    LiveStyle<Kind> live;
    std::vector<Term> whole, end_pairs_kept, end_pairs_alone;
  };
  std::map<std::string, Selection> by_style;
  int count = 0;
  for (const Term& term : terms) {
    const bool goes = is_replaced<Kind>(region_, term);
    if (term.type < 0) {
      switched_off_ += goes ? 1 : 0;
      continue;
    }
    const LiveStyle<Kind> live = live_style<Kind>(*lmp_->force, term.type);
    if (live.style == nullptr) continue;
    const bool ends_inside = region_.contains(term.sites[0]) && region_.contains(term.sites[Kind::width - 1]);
    if ((goes || ends_inside) && !is_listed(live.name, Kind::exact_styles)) {
      throw Error(name_term<Kind>(region_, term) + " has " + Kind::name + " style " + live.name +
                  ", which cannot be removed exactly. These can: " + Kind::exact_styles);
    }
    Selection& selection = by_style.try_emplace(live.name, Selection{live, {}, {}, {}}).first->second;
    if (goes) selection.whole.push_back(term);
    count += goes ? 1 : 0;
    if (goes == ends_inside || !is_listed(live.name, Kind::fused_styles)) continue;
    (goes ? selection.end_pairs_kept : selection.end_pairs_alone).push_back(term);
  }
  for (const auto& entry : by_style) {
    const Selection& selection = entry.second;
    const auto add = [&](const std::vector<Term>& batch, Part part, double sign) {
      if (batch.empty()) return;
      batches_.push_back(std::make_unique<BatchOf<Kind>>(lmp_, region_, selection.live, batch, part, sign));
    };
    add(selection.whole, Part::whole, 1);
    add(selection.end_pairs_kept, Part::end_pair, -1);
    add(selection.end_pairs_alone, Part::end_pair, 1);
  }
  counts_.push_back(counted(count, Kind::name));
}

void BondedTerms::copy_coefficients() {
  for (const auto& batch : batches_) batch->copy_coefficients();
}

void BondedTerms::remove(const Frame& frame, Tally& tally) {
  for (const auto& batch : batches_) batch->remove(frame, tally);
}

void BondedTerms::require_whole_bonds(const Frame& frame) const {
  for (const auto& [bond, rest] : springs_) {
    const Vector separation = frame.separation(bond.sites[0], bond.sites[1]);
    const double length = std::sqrt(dot(separation, separation));
    if (length <= breaking_stretch * rest) continue;
    throw Error(name_term<Bonds>(region_, bond) + " has broken: it is " + number_text(length, 3) +
                " angstrom long, against " + number_text(rest, 3) +
                " at rest. With lambda below 1 its classical force swamps the rest. Keep lambda at 1 for a "
                "region that reacts");
  }
}

double rest_length(LAMMPS* lmp, const Term& bond) {
  LAMMPS_NS::Bond* style = live_style<Bonds>(*lmp->force, std::abs(bond.type)).style;
  return style != nullptr ? style->equilibrium_distance(std::abs(bond.type)) : 0;
}

}  // namespace ani::region
