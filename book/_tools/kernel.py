"""Run by each kernel that the build starts."""

from IPython.core.getipython import get_ipython

if shell := get_ipython():
    # Twice the pixels, for phones and for print.
    shell.config.InlineBackend.figure_formats = {"retina"}
