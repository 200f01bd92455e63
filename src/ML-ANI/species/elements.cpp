#include "species/elements.h"

#include "ani/error.h"
#include "atom.h"
#include "lammps.h"
#include "model/model_user.h"

namespace ani::species {

glue::TypeElements choose_elements(LAMMPS_NS::LAMMPS* lmp, int groupbit, const std::optional<Words>& given) {
  const std::vector<glue::ModelUser*> styles = glue::pair_model_users(lmp);
  if (given || styles.empty()) return glue::find_type_elements(lmp, groupbit, given);

  Words symbols(lmp->atom->ntypes, "NULL");
  for (glue::ModelUser* style : styles) {
    const glue::ElementMap& map = style->model_parts().map;
    for (int type = 1; type <= lmp->atom->ntypes; ++type) {
      if (!map.has_element(type)) continue;
      std::string& symbol = symbols[type - 1];
      if (symbol != "NULL" && symbol != map.symbol(type))
        throw Error("type " + std::to_string(type) + " is " + symbol + " to one pair style and " +
                    map.symbol(type) + " to another. Choose with the keyword elements");
      symbol = map.symbol(type);
    }
  }
  return {symbols, "the pair style"};
}

}  // namespace ani::species
