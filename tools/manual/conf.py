"""Sphinx's settings for the site. Nothing in it comes from another host, and it works from files."""

project = "mixtape"
extensions = ["myst_parser"]
myst_heading_anchors = 4
highlight_language = "text"
add_module_names = False
toc_object_entries = False  # the sidebar would copy them all for every page, which triples the time

html_theme = "furo"
html_title = "mixtape"
html_static_path = ["static"]
html_css_files = ["reference.css"]
html_show_search_summary = False  # which a browser cannot fetch from files
html_copy_source = html_show_copyright = html_use_index = html_domain_indices = False
