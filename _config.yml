title: Support Vector Machines from First Principles
author: the svmlib authors
copyright: "2027"
only_build_toc_files: true

execute:
  execute_notebooks: force
  timeout: 120
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

latex:
  latex_documents:
    targetname: book.tex

sphinx:
  recursive_update: true  # or the theme options below would switch off any launch buttons
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx.ext.viewcode
    - sphinx_exercise
    - sphinx_proof
    - sphinx-mathjax-offline
  local_extensions:
    book._tools.site_fixes: .
    book._tools.downloads: .
    book._tools.print_edition: .
  config:
    include_patterns: ["book/**"]
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_theme_options:
      navbar_persistent: []
      use_download_button: true
    html_context:
      default_mode: auto
    math_numfig: true
    numfig_format: {figure: Figure %s}
    nb_execution_show_tb: true
    nb_render_markdown_format: myst
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_use_ivar: true
    strip_signature_backslash: true  # or the reference drops the underscore of coef_
    default_role: literal
    latex_use_xindy: false
    latex_domain_indices: false
    latex_elements:
      papersize: a4paper
      pointsize: 11pt
      extraclassoptions: oneside
      figure_align: H
      tableofcontents: \sphinxtableofcontents \chapter*{Preface} \markboth{}{}
      makeindex: ""
      printindex: ""
      preamble: \input{print.sty}
    latex_additional_files: [book/_tools/print.sty]
