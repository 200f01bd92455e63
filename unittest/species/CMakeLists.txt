ani_add_pytest()
