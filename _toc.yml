format: jb-book
root: book/index
parts:
  - caption: "Part I: Geometry"
    numbered: 2
    chapters:
      - file: book/01-hyperplanes
      - file: book/02-margin
      - file: book/03-soft-margin
  - caption: "Part II: Duality"
    numbered: 2
    chapters:
      - file: book/04-duality
      - file: book/05-kkt
      - file: book/06-dual
      - file: book/07-hulls
  - caption: "Part III: Kernels and algorithms"
    numbered: 2
    chapters:
      - file: book/08-kernels
      - file: book/09-subgradients
      - file: book/10-smo
      - file: book/11-interior-point
  - caption: "Part IV: Theory and practice"
    numbered: 2
    chapters:
      - file: book/12-generalisation
      - file: book/13-practice
      - file: book/14-other-machines
      - file: book/15-large-data
  - caption: Appendices
    chapters:
      - file: book/appendix/refresher
      - file: book/appendix/strong-duality
      - file: book/appendix/practice
      - file: book/appendix/assignments
      - file: book/appendix/notation
      - file: book/appendix/questions
      - file: book/appendix/glossary
      - file: book/appendix/api
      - file: book/appendix/bibliography
