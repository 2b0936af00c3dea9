"""Work done on a Dask cluster.

A strategy in one file travels as the file's text. One that imports other modules of the user's, or
is a function in Python, travels with those modules by cloudpickle. Every piece is checked for the
worker's version and code, so one that joins late cannot add rows that differ.
"""
