# The ASE calculator and `ml-ani optimize`, as pip installs them.

ani_need_preparation()
ani_add_pytest(WITHOUT_LAMMPS ENVIRONMENT PYTHONPATH=${prepared} OMP_NUM_THREADS=1)
