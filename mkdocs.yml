site_name: Shortlist
site_description: A dashboard for classifier uncertainty and set-valued prediction
# The site then also opens from a folder, with no server.
use_directory_urls: false
exclude_docs: |
  *.py
  __pycache__/

theme:
  name: material
  font: false # Otherwise every page asks another host for its fonts.
  features: [content.code.copy, navigation.footer, navigation.sections]

markdown_extensions:
  - tables
  - toc: { permalink: true }
  - pymdownx.highlight
  - pymdownx.superfences

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.venv/reference]
          options:
            heading_level: 3
            members_order: source
            separate_signature: true
            merge_init_into_class: false
            show_bases: false
            show_root_heading: true
            show_root_full_path: false
            show_source: false

# With --strict, each of these fails the build.
validation:
  absolute_links: warn
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn

nav:
  - index.md
  - installing.md
  - Tutorials:
      - tutorials/botanist.md
      - tutorials/teacher.md
      - tutorials/auditor.md
      - tutorials/mapie.md
  - Guides:
      - dashboard.md
      - plants.md
      - surveys.md
      - field-data.md
      - audit.md
      - taxonomy.md
      - teaching.md
      - sharing.md
      - models.md
      - scale.md
      - library.md
  - Reference:
      - glossary.md
      - methods.md
      - measurements.md
      - command-line.md
      - formats.md
      - links.md
      - reference.md
  - developing.md
