# Runs the commands in the README and the manual.

ani_need_preparation()
ani_add_pytest(ENVIRONMENT PYTHONPATH=${prepared} PROPERTIES ${uses_build_folder})
