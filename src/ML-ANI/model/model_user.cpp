#include "model/model_user.h"

#include "host/substyles.h"
#include "pair.h"

namespace ani::glue {

std::vector<ModelUser*> pair_model_users(LAMMPS* lmp) {
  std::vector<ModelUser*> users;
  for (const Substyle& substyle : substyles(lmp)) {
    if (auto* user = dynamic_cast<ModelUser*>(substyle.style)) users.push_back(user);
  }
  return users;
}

}  // namespace ani::glue
