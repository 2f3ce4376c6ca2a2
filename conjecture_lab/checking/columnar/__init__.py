"""Claims evaluated on many partitions at once. Importing this package does not import numpy.

A column holds one expression's value at each member of a chunk. Wherever a column might not
equal what the plain evaluator gives, the member is *in doubt*, and the plain evaluator decides.
"""
