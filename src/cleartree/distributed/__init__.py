"""Tables that Dask holds in partitions, on many machines or on one. Nothing else imports Dask."""
