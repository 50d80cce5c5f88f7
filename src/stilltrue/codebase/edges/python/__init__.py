"""Python: packages, annotations, and what is assigned and returned where there are none."""
