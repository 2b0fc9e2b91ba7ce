"""Work in other processes and on other machines, through Dask. It knows nothing of questions."""
