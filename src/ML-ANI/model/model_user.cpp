#include "model/model_user.h"

#include "fix.h"
#include "host/substyles.h"
#include "modify.h"
#include "pair.h"

namespace ani::glue {

std::vector<ModelUser*> pair_model_users(LAMMPS* lmp) {
  std::vector<ModelUser*> users;
  for (const Substyle& substyle : substyles(lmp)) {
    if (auto* user = dynamic_cast<ModelUser*>(substyle.style)) users.push_back(user);
  }
  return users;
}

std::vector<ModelUser*> model_users(LAMMPS* lmp) {
  std::vector<ModelUser*> users = pair_model_users(lmp);
  for (LAMMPS_NS::Fix* fix : lmp->modify->get_fix_list()) {
    if (auto* user = dynamic_cast<ModelUser*>(fix)) users.push_back(user);
  }
  return users;
}

}  // namespace ani::glue
