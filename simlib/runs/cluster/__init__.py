"""Work done on a Dask cluster."""
