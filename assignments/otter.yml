# Settings that all the assignments share.
export_cell: false
tests:
  ok_format: false
# svmlib is on no index, so each grader carries it, and a container installs only what it needs.
autograder_files: [svmlib]
requirements: requirements.txt
