# Each way of installing, outside the checkout, followed by the main job.
ani_add_pytest(PROPERTIES ${uses_build_folder})
