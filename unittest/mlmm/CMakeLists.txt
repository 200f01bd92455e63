# fix ani/mm, through the LAMMPS executable.
ani_add_pytest()
